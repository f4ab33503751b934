add_library(statescope_debugger STATIC
    conditions.cpp
    recipes.cpp
    symbolizer.cpp
    tokens.cpp
)
set_target_properties(statescope_debugger PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_debugger PUBLIC statescope_sources PRIVATE nlohmann_json::nlohmann_json)
