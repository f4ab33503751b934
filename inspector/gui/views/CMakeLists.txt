add_library(statescope_views STATIC
    card_list.cpp
    details_page.cpp
    details_view.cpp
    graph_arranger.cpp
    graph_canvas.cpp
    graph_canvas_input.cpp
    graph_highlights.cpp
    graph_memory.cpp
    graph_view.cpp
    row_view.cpp
    stack_cards.cpp
    stack_view.cpp
    statistics_view.cpp
    text_runs.cpp
    time_scale.cpp
    timeline_lanes.cpp
    timeline_view.cpp
    transition_filter.cpp
    transition_list.cpp
    transition_table.cpp
    view_model.cpp
)
set_target_properties(statescope_views PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_views PUBLIC statescope_diagram Qt6::Widgets)
