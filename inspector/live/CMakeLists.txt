add_library(statescope_live STATIC
    breakpoint.cpp
    child_process.cpp
    discovery.cpp
    feed.cpp
    file_feed.cpp
    game_feed.cpp
    game_search.cpp
    game_source.cpp
    recipes.cpp
    recorder.cpp
    safe_file.cpp
    saving.cpp
    source.cpp
    spool.cpp
    symbolizer.cpp
    words.cpp
)
set_target_properties(statescope_live PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_live
    PUBLIC statescope_core Qt6::Core
    PRIVATE statescope_journal Qt6::Network nlohmann_json::nlohmann_json)
