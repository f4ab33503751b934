target_sources(statescope_core PRIVATE
    evidence.cpp
    graph.cpp
    queries.cpp
    build/callback_matcher.cpp
    build/catalogue.cpp
    build/history_builder.cpp
    build/request_matcher.cpp
    build/stack_keeper.cpp
)
