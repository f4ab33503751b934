statescope_add_test(test_explore_logic SOURCES test_explore_logic.cpp LIBRARIES statescope_explore)
if(NOT TARGET statescope_auto)
    return()
endif()

find_package(SDL2 REQUIRED)
find_package(Threads REQUIRED)

# add_game(NAME SOURCE [COMPILE options...] [LINK options...])
function(add_game name source)
    cmake_parse_arguments(ARG "" "" "COMPILE;LINK" ${ARGN})
    add_executable(${name} games/${source})
    target_compile_options(${name} PRIVATE ${ARG_COMPILE})
    target_link_options(${name} PRIVATE ${ARG_LINK})
    target_link_libraries(${name} PRIVATE SDL2::SDL2 Threads::Threads)
endfunction()

add_game(stack-game stack_game.cpp COMPILE -O2 -g0 LINK -s)
add_game(stack-game-fixed stack_game.cpp COMPILE -O0 -g0 -fno-pie LINK -s -no-pie -static-libstdc++)
add_game(stack-game-debug stack_game.cpp COMPILE -O0 -g2 -fno-rtti)
add_game(enum-game enum_game.c COMPILE -O2 -g2)
add_game(enum-game-stripped enum_game.c COMPILE -O2 LINK -s)
add_game(menu-game menu_game.cpp COMPILE -g0)
add_game(hooked-game hooked_game.c)
# As a game that links the library by hand: nothing of the hook is exported.
target_include_directories(hooked-game PRIVATE ${PROJECT_SOURCE_DIR}/runtime-hook/include)
target_link_libraries(hooked-game PRIVATE $<TARGET_FILE:statescope_hook> ${CMAKE_DL_LIBS})
add_dependencies(hooked-game statescope_hook)
add_game(hooked-game-shared hooked_game.c)
target_link_libraries(hooked-game-shared PRIVATE StateScope::hook_shared ${CMAKE_DL_LIBS})
# The linter would otherwise read each source twice.
set_target_properties(stack-game-fixed stack-game-debug enum-game-stripped hooked-game-shared PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF)

add_library(statescope_test_auto STATIC auto_runs.cpp)
target_link_libraries(statescope_test_auto PUBLIC statescope_test_histories statescope_debugger)
add_dependencies(statescope_test_auto statescope_cli menu-game stack-game)

statescope_add_test(test_auto_search SOURCES test_auto_search.cpp LIBRARIES statescope_test_auto statescope_auto_shared
    SANITIZE ${debugger_libraries}
    NEEDS stack-game-fixed stack-game-debug enum-game enum-game-stripped demo-game demo-game-unhooked)
statescope_add_test(test_auto_running SOURCES test_auto_running.cpp LIBRARIES statescope_test_auto
    SANITIZE ${debugger_libraries} NEEDS hooked-game hooked-game-shared demo-game stack-game-fixed)
statescope_add_test(test_auto_windows FULL SOURCES test_auto_windows.cpp LIBRARIES statescope_test_auto NEEDS demo-game)
statescope_add_test(test_replay SOURCES test_replay.cpp LIBRARIES statescope_test_auto statescope_explore
    SANITIZE ${debugger_libraries} NEEDS enum-game)
statescope_add_test(test_explore FULL SOURCES test_explore.cpp LIBRARIES statescope_test_auto Qt6::Network)
