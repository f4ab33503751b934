# The Windows programs that test_windows cross-builds and runs under Wine.
cmake_minimum_required(VERSION 3.21)
project(WindowsPrograms LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(root ${PROJECT_SOURCE_DIR}/../../../..)
set(STATESCOPE_WERROR ON CACHE BOOL "")
include(${root}/cmake/BuildSettings.cmake)
add_subdirectory(${root} statescope)

set(example ${root}/examples/plain-c-game)
add_executable(plain-c-game ${example}/main.c ${example}/screens.c ${example}/terminal.c)
target_link_libraries(plain-c-game PRIVATE StateScope::hook)

# One game, with the hook in each of the places where it can be.
add_executable(game-static game_windows.c)
target_link_libraries(game-static PRIVATE StateScope::hook)

add_executable(game-shared game_windows.c)
target_link_libraries(game-shared PRIVATE StateScope::hook_shared)
target_compile_options(game-shared PRIVATE -g1)

add_library(game-module MODULE game_windows.c)
target_compile_definitions(game-module PRIVATE GAME_IS_MODULE)
target_link_libraries(game-module PRIVATE StateScope::hook)
add_executable(game-host host_windows.c)

# The two generated files, with no flag to link them. This is also the one optimised build.
file(GLOB_RECURSE hook_files CONFIGURE_DEPENDS ${root}/runtime-hook/*)
add_custom_command(OUTPUT two-files/statescope.cpp DEPENDS ${hook_files}
    COMMAND ${CMAKE_COMMAND} -DOUT=two-files -P ${root}/runtime-hook/package/amalgamate.cmake)
add_executable(game-dropped-in game_windows.c two-files/statescope.cpp)
target_include_directories(game-dropped-in PRIVATE ${PROJECT_BINARY_DIR}/two-files)
target_compile_definitions(game-dropped-in PRIVATE HOOK_IS_DROPPED_IN)
target_compile_options(game-dropped-in PRIVATE -O2 -fno-exceptions)

add_library(plugin MODULE plugin_windows.c)
target_link_libraries(plugin PRIVATE StateScope::hook_shared)
set_target_properties(game-module plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY bin)

add_executable(debugger debugger_windows.c)

add_executable(pipe-client pipe_client_windows.cpp)
target_link_libraries(pipe-client PRIVATE statescope_format StateScope::hook)
target_compile_options(pipe-client PRIVATE -fno-exceptions)
