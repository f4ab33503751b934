add_subdirectory(puppet)

add_library(statescope_hook_rig STATIC rig.cpp)
target_link_libraries(statescope_hook_rig PUBLIC statescope_test_support statescope_core statescope_journal)

foreach(name records control faults)
    statescope_add_test(test_hook_${name} SOURCES test_hook_${name}.cpp LIBRARIES statescope_hook_rig NEEDS hook-puppet)
endforeach()
