add_executable(popped_when_empty EXCLUDE_FROM_ALL popped_when_empty.cpp)
target_include_directories(popped_when_empty PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(popped_when_empty PRIVATE StateScope::hook)

statescope_add_test(test_integration_guide SOURCES test_integration_guide.cpp LIBRARIES statescope_test_observing
    NEEDS integration-examples popped_when_empty)
statescope_add_test(test_example_games SOURCES test_example_games.cpp LIBRARIES statescope_test_observing
    NEEDS demo-game demo-game-unhooked chat-game chat-game-unhooked plain-c-game plain-c-game-unhooked)
statescope_add_test(test_example_checks SOURCES test_example_checks.cpp NEEDS demo-game statescope_cli)
statescope_add_test(test_restart SOURCES test_restart.cpp LIBRARIES statescope_test_clients statescope_debugger
    NEEDS demo-game plain-c-game hook-puppet statescope_cli)
