# Part of the tests' build, and a project of its own for the sanitizer builds, which need only the hook.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.21)
    project(Puppet C CXX)
    set(CMAKE_CXX_STANDARD 17)
    add_subdirectory(../../.. statescope)
endif()

add_executable(hook-puppet api_commands.cpp main.cpp stunts.cpp)
target_link_libraries(hook-puppet PRIVATE StateScope::hook statescope_format)
