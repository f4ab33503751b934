statescope_add_test(test_windows FULL SOURCES test_windows.cpp wine.cpp
    LIBRARIES statescope_core NEEDS statescope_cli plain-c-game)
target_compile_definitions(test_windows PRIVATE
    CMAKE_PROGRAM="${CMAKE_COMMAND}" WORK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
