add_library(statescope_test_support STATIC sandbox.cpp)
target_include_directories(statescope_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(statescope_test_support PUBLIC Qt6::Core Qt6::Test)
set_source_files_properties(sandbox.cpp PROPERTIES COMPILE_DEFINITIONS SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(puppet)

add_executable(script-game script_game.cpp)
target_link_libraries(script-game PRIVATE StateScope::hook)

add_library(statescope_test_histories STATIC histories.cpp)
target_link_libraries(statescope_test_histories PUBLIC statescope_core statescope_test_support)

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

add_library(statescope_hook_rig STATIC rig.cpp)
target_link_libraries(statescope_hook_rig PUBLIC statescope_test_support statescope_core statescope_journal)

add_library(statescope_observing STATIC observing.cpp)
target_link_libraries(statescope_observing PUBLIC statescope_test_support statescope_debugger StateScope::hook)

add_library(statescope_test_diagrams STATIC diagrams.cpp)
target_link_libraries(statescope_test_diagrams PUBLIC statescope_export statescope_test_support)
