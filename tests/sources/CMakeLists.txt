statescope_add_test(test_sources SOURCES test_sources.cpp LIBRARIES statescope_debugger statescope_test_histories
    NEEDS puppet-game SANITIZE ${debugger_libraries})
statescope_add_test(test_game_output SOURCES test_game_output.cpp LIBRARIES statescope_sources statescope_test_histories
    NEEDS statescope_cli hook-puppet puppet-game)
