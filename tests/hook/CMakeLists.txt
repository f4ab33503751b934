foreach(name records control faults identity)
    statescope_add_test(test_hook_${name} SOURCES test_hook_${name}.cpp LIBRARIES statescope_test_clients NEEDS hook-puppet)
endforeach()
statescope_add_test(test_failure SOURCES test_failure.cpp LIBRARIES statescope_test_clients
    NEEDS hook-puppet statescope_cli)
statescope_add_test(test_agreement SOURCES test_agreement.cpp LIBRARIES statescope_test_clients statescope_debugger
    NEEDS hook-puppet)

statescope_add_test(test_hook_ways_in FULL SOURCES test_hook_ways_in.cpp LIBRARIES statescope_test_clients)
statescope_add_test(test_hook_tools FULL SOURCES test_hook_tools.cpp LIBRARIES statescope_test_clients
    NEEDS test_hook_records test_hook_control test_hook_faults)
set_tests_properties(test_hook_ways_in test_hook_tools PROPERTIES TIMEOUT 1500)

foreach(folder managers lua windows)
    add_subdirectory(${folder})
endforeach()
