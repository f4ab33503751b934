# The benchmark, which scripts/bench runs. It is no test, and reads its figures from Linux.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Network Gui Widgets)

add_executable(bench-game game.cpp game_costs.cpp)
target_link_libraries(bench-game PRIVATE StateScope::hook)

add_executable(bench-window window.cpp)
target_link_libraries(bench-window PRIVATE statescope_gui)

add_executable(bench-map map.cpp)
target_include_directories(bench-map PRIVATE ..)
target_link_libraries(bench-map PRIVATE statescope_diagram)

add_executable(bench bench.cpp child.cpp rows.cpp)
