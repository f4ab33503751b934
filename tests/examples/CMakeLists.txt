statescope_add_test(test_integration_guide SOURCES test_integration_guide.cpp LIBRARIES statescope_test_observing
    NEEDS integration-examples)
statescope_add_test(test_example_games SOURCES test_example_games.cpp LIBRARIES statescope_test_observing
    NEEDS demo-game demo-game-unhooked chat-game chat-game-unhooked plain-c-game plain-c-game-unhooked)
statescope_add_test(test_example_checks SOURCES test_example_checks.cpp NEEDS demo-game statescope_cli)
