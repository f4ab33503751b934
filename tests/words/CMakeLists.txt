statescope_add_test(test_words SOURCES test_words.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet statescope_cli)
statescope_add_test(test_ways SOURCES test_ways.cpp LIBRARIES statescope_test_histories)
