add_library(statescope_diagram STATIC
    graphviz.cpp
    layout.cpp
    legend.cpp
    painter.cpp
    route.cpp
    routing.cpp
    scene.cpp
    surface.cpp
    theme.cpp
)
target_link_libraries(statescope_diagram PUBLIC statescope_core Qt6::Gui)
