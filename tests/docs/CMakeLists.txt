statescope_add_test(test_docs SOURCES test_docs.cpp)
