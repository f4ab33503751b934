add_library(statescope_diagram STATIC
    theme.cpp
)
target_link_libraries(statescope_diagram PUBLIC statescope_core Qt6::Gui)
