statescope_add_test(test_json_lines SOURCES test_json_lines.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet statescope_cli SANITIZE statescope_core)
statescope_add_test(test_logs SOURCES test_logs.cpp LIBRARIES statescope_test_histories SANITIZE statescope_core)
statescope_add_test(test_recording SOURCES test_recording.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet statescope_cli SANITIZE statescope_core)
