statescope_add_test(test_conditions SOURCES test_conditions.cpp LIBRARIES statescope_debugger)
statescope_add_test(test_cursor SOURCES test_cursor.cpp LIBRARIES statescope_debugger statescope_test_histories)
statescope_add_test(test_steering SOURCES test_steering.cpp LIBRARIES statescope_debugger statescope_test_histories
    NEEDS puppet-game SANITIZE ${debugger_libraries})
