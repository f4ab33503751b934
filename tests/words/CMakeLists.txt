statescope_add_test(test_words SOURCES test_words.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet statescope_cli)
