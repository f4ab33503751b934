statescope_add_test(test_history SOURCES test_history.cpp LIBRARIES statescope_test_histories
    SANITIZE statescope_core)
statescope_add_test(test_evidence SOURCES test_evidence.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet statescope_cli SANITIZE statescope_core)
statescope_add_test(test_shapes SOURCES test_shapes.cpp LIBRARIES statescope_test_histories
    SANITIZE statescope_core)
statescope_add_test(test_state_map SOURCES test_state_map.cpp LIBRARIES statescope_test_diagrams)
