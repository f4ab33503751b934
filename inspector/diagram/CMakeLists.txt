add_library(statescope_diagram STATIC
    scene.cpp
    theme.cpp
    layout/graphviz.cpp
    layout/layout.cpp
    layout/route.cpp
    layout/routing.cpp
    paint/legend.cpp
    paint/painter.cpp
    paint/surface.cpp
)
target_link_libraries(statescope_diagram PUBLIC statescope_core Qt6::Gui)
