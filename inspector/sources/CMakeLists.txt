add_library(statescope_sources STATIC
    feed.cpp
    file_feed.cpp
    source.cpp
    game/breakpoint.cpp
    game/discovery.cpp
    game/game_feed.cpp
    game/game_search.cpp
    game/game_source.cpp
    os/files.cpp
    os/game_process.cpp
    os/signals.cpp
    saving/recorder.cpp
    saving/safe_file.cpp
    saving/spool.cpp
)
set_target_properties(statescope_sources PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_sources
    PUBLIC statescope_core
    PRIVATE statescope_journal Qt6::Concurrent Qt6::Network)
