add_library(statescope_core STATIC text.cpp)
target_include_directories(statescope_core PUBLIC ${PROJECT_SOURCE_DIR}/inspector)
target_link_libraries(statescope_core PUBLIC statescope_format PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(export)
