cmake_minimum_required(VERSION 3.21)
project(StateScope VERSION 0.1.0 DESCRIPTION "Visualizer and debugger for a game's state flow" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
    option(STATESCOPE_HOOK_ONLY "Build the hook alone, which needs no Qt" OFF)
elseif(NOT DEFINED STATESCOPE_HOOK_ONLY)
    set(STATESCOPE_HOOK_ONLY ON)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL OR NOT STATESCOPE_HOOK_ONLY)
    include(cmake/BuildSettings.cmake)
endif()

add_subdirectory(runtime-hook)

if(NOT STATESCOPE_HOOK_ONLY)
    option(STATESCOPE_BUILD_TESTS "Build the tests" OFF)
    add_subdirectory(examples)
    add_subdirectory(inspector)
    if(STATESCOPE_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    else()
        add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packaging.cmake)
endif()
