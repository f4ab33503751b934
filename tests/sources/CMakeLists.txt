statescope_add_test(test_sources SOURCES test_sources.cpp LIBRARIES statescope_debugger statescope_test_histories
    NEEDS puppet-game SANITIZE ${debugger_libraries})
