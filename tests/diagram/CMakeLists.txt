add_library(statescope_diagram_fixtures STATIC fixtures.cpp)
target_link_libraries(statescope_diagram_fixtures PUBLIC statescope_export statescope_test_support)

statescope_add_test(diagram_test SOURCES diagram_test.cpp LIBRARIES statescope_diagram_fixtures)
statescope_add_test(export_formats_test SOURCES export_formats_test.cpp
    LIBRARIES statescope_diagram_fixtures Qt6::Svg)
statescope_add_test(export_command_test SOURCES export_command_test.cpp
    LIBRARIES statescope_diagram_fixtures NEEDS statescope_cli demo-game)
statescope_add_test(export_renderers_test SOURCES export_renderers_test.cpp
    LIBRARIES statescope_diagram_fixtures FULL)
target_compile_definitions(export_renderers_test PRIVATE RENDERERS_DIR="${PROJECT_BINARY_DIR}/renderers")
