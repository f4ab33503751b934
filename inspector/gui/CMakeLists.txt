add_library(statescope_gui STATIC
    banners.cpp
    main_window.cpp
    panel_area.cpp
    presenter.cpp
    start_page.cpp
    top_bar.cpp
    dialogs/export_dialog.cpp
    dialogs/launch_dialog.cpp
    dialogs/source_opener.cpp
    menus/debug_menu.cpp
    menus/file_menu.cpp
    menus/game_menu.cpp
    menus/view_menu.cpp
    panels/breakpoints_panel.cpp
    panels/findings_panel.cpp
    panels/machines_panel.cpp
    panels/statistics_view.cpp
    panels/view_model.cpp
    panels/details/details_page.cpp
    panels/details/details_view.cpp
    panels/graph/graph_arranger.cpp
    panels/graph/graph_canvas.cpp
    panels/graph/graph_canvas_input.cpp
    panels/graph/graph_highlights.cpp
    panels/graph/graph_memory.cpp
    panels/graph/graph_view.cpp
    panels/stack/card_list.cpp
    panels/stack/stack_cards.cpp
    panels/stack/stack_view.cpp
    panels/timeline/time_scale.cpp
    panels/timeline/timeline_lanes.cpp
    panels/timeline/timeline_view.cpp
    panels/transitions/transition_filter.cpp
    panels/transitions/transition_list.cpp
    panels/transitions/transition_table.cpp
    session/command_words.cpp
    session/exporting.cpp
    session/flow_file.cpp
    session/game_profile.cpp
    session/notices.cpp
    session/other_runs.cpp
    session/session.cpp
    session/settings.cpp
    session/status_text.cpp
    session/workspace.cpp
    widgets/controls.cpp
    widgets/list_panel.cpp
    widgets/look.cpp
    widgets/row_view.cpp
    widgets/styled_text.cpp
)
set_target_properties(statescope_gui PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_gui PUBLIC statescope_debugger statescope_export Qt6::Widgets PRIVATE Qt6::Concurrent)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(statescope_gui statescope_resources PREFIX /statescope BASE ${resources} FILES
    ${resources}/arrow-down.png
    ${resources}/sample.statescope
    ${resources}/tick.png
    ${resources}/window.qss
)

add_executable(statescope-inspector main.cpp)
target_compile_definitions(statescope-inspector PRIVATE STATESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(statescope-inspector PRIVATE statescope_gui)

install(TARGETS statescope-inspector)
install(FILES ${resources}/statescope-inspector.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${resources}/statescope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${resources}/statescope-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages
    RENAME statescope.xml)
