add_library(statescope_debugger STATIC
    breakpoint_list.cpp
    conditions.cpp
    cursor.cpp
    debugger.cpp
    finding_watcher.cpp
    recipes.cpp
    restart.cpp
    symbolizer.cpp
    tokens.cpp
)
set_target_properties(statescope_debugger PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_debugger PUBLIC statescope_sources PRIVATE Qt6::Concurrent nlohmann_json::nlohmann_json)
