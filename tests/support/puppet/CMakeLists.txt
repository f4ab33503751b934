# Part of the tests' build, and a project of its own for the sanitizer builds, which need only the hook.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.21)
    project(Puppet C CXX)
    set(CMAKE_CXX_STANDARD 17)
    add_subdirectory(../../.. statescope)
endif()

# Position-independent and with debug information, as the tests of call stacks need.
include(CheckPIESupported)
check_pie_supported()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-g)

add_library(puppet-objects OBJECT api_commands.cpp crashes.cpp main.cpp puppet_game.cpp stunts.cpp)
target_link_libraries(puppet-objects PRIVATE StateScope::hook statescope_format)

# The same game twice: in one piece with the static hook, and with a library of its own and the shared hook.
add_executable(hook-puppet $<TARGET_OBJECTS:puppet-objects> puppet_library.cpp)
target_link_libraries(hook-puppet PRIVATE StateScope::hook)

add_library(puppet-library SHARED EXCLUDE_FROM_ALL puppet_library.cpp)
target_link_libraries(puppet-library PRIVATE StateScope::hook_shared)
add_executable(puppet-game EXCLUDE_FROM_ALL $<TARGET_OBJECTS:puppet-objects>)
target_link_libraries(puppet-game PRIVATE puppet-library StateScope::hook_shared statescope_journal)
