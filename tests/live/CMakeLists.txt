# A position-independent program with a shared library, both with debug information, as call stacks need.
include(CheckPIESupported)
check_pie_supported()
add_library(puppet-library SHARED puppet_library.cpp)
target_link_libraries(puppet-library PRIVATE StateScope::hook_shared)
add_executable(puppet-game puppet_game.cpp)
target_link_libraries(puppet-game PRIVATE puppet-library StateScope::hook_shared)
set_target_properties(puppet-game PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(puppet-library PRIVATE -g)
target_compile_options(puppet-game PRIVATE -g)

add_library(statescope_test_processes STATIC processes.cpp)
target_link_libraries(statescope_test_processes PUBLIC statescope_test_support)

statescope_add_test(test_conditions SOURCES test_conditions.cpp LIBRARIES statescope_debugger)
foreach(name test_sources test_steering)
    statescope_add_test(${name} SOURCES ${name}.cpp
        LIBRARIES statescope_debugger statescope_test_processes NEEDS puppet-game)
endforeach()
