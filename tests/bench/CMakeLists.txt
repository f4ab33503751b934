# The benchmark, which scripts/bench runs. It is no test, and reads its figures from Linux.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Network Gui Widgets)

add_executable(bench-game game.cpp game_costs.cpp)
target_link_libraries(bench-game PRIVATE StateScope::hook)

# Release 0.1.0's hook, with the flags of today's. Its file is touched because the archive keeps the old time.
set(archive ${PROJECT_SOURCE_DIR}/tests/compatibility/0.1.0/hook.tar.xz)
set(release ${CMAKE_CURRENT_BINARY_DIR}/hook-0.1.0)
file(MAKE_DIRECTORY ${release})
add_custom_command(OUTPUT ${release}/statescope.cpp DEPENDS ${archive} WORKING_DIRECTORY ${release}
    COMMAND ${CMAKE_COMMAND} -E tar xf ${archive}
    COMMAND ${CMAKE_COMMAND} -E touch statescope.cpp
    VERBATIM)
statescope_add_objects(bench_release_hook ${release}/statescope.cpp)
set_target_properties(bench_release_hook PROPERTIES INCLUDE_DIRECTORIES ${release}/include/statescope)
target_include_directories(bench_release_hook INTERFACE ${release}/include)
target_compile_options(bench_release_hook PRIVATE -w)

find_package(Threads REQUIRED)
add_executable(bench-paced paced.cpp)
target_link_libraries(bench-paced PRIVATE StateScope::hook)
add_executable(bench-paced-0.1.0 paced.cpp)
target_link_libraries(bench-paced-0.1.0 PRIVATE bench_release_hook Threads::Threads)
set_target_properties(bench_release_hook bench-paced-0.1.0 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(bench-sizes hook_sizes.cpp)
target_link_libraries(bench-sizes PRIVATE StateScope::hook)

add_executable(bench-window window.cpp)
target_link_libraries(bench-window PRIVATE statescope_gui)

add_executable(bench-map map.cpp)
target_include_directories(bench-map PRIVATE ..)
target_link_libraries(bench-map PRIVATE statescope_diagram)

add_executable(bench-crowd scaling_game.cpp)
target_link_libraries(bench-crowd PRIVATE StateScope::hook)

add_executable(bench auto_rows.cpp bench.cpp child.cpp hook_rows.cpp rows.cpp scaling.cpp)
add_dependencies(bench bench-crowd bench-paced bench-paced-0.1.0 bench-sizes)

find_package(SDL2 QUIET)
if(SDL2_FOUND)
    add_executable(bench-unhooked unhooked_game.cpp)
    target_link_libraries(bench-unhooked PRIVATE SDL2::SDL2)
    target_link_options(bench-unhooked PRIVATE -s)
    add_dependencies(bench bench-unhooked)
endif()
