
statescope_add_test(test_checking SOURCES test_checking.cpp LIBRARIES statescope_test_histories
    NEEDS script-game statescope_cli)
