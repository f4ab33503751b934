set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Threads REQUIRED)
find_package(SDL2 QUIET)

# add_example(NAME SOURCES... [LIBRARIES ...]) makes NAME, and on request NAME-unhooked, the same game with
# the hook compiled out.
function(add_example name)
    cmake_parse_arguments(ARG "" "" "LIBRARIES" ${ARGN})
    add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE StateScope::hook ${ARG_LIBRARIES})

    add_executable(${name}-unhooked EXCLUDE_FROM_ALL ${ARG_UNPARSED_ARGUMENTS})
    target_compile_definitions(${name}-unhooked PRIVATE STATESCOPE_DISABLE)
    target_include_directories(${name}-unhooked PRIVATE ${PROJECT_SOURCE_DIR}/runtime-hook/include)
    target_link_libraries(${name}-unhooked PRIVATE ${ARG_LIBRARIES})
    # The linter would otherwise read each source twice.
    set_target_properties(${name}-unhooked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_example(plain-c-game plain-c-game/main.c plain-c-game/screens.c plain-c-game/terminal.c)
set_target_properties(plain-c-game plain-c-game-unhooked PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

# The programs that docs/guide/hooking.md points to, which the tests build and run.
add_custom_target(integration-examples)
foreach(source enum_and_switch.c open_windows.cpp print_only.c queued_requests.cpp returned_ids.c
        several_stacks.cpp vector_of_pointers.cpp)
    get_filename_component(shape ${source} NAME_WE)
    add_executable(shape_${shape} EXCLUDE_FROM_ALL integration/${source})
    target_link_libraries(shape_${shape} PRIVATE StateScope::hook)
    add_dependencies(integration-examples shape_${shape})
endforeach()

if(NOT SDL2_FOUND)
    message(STATUS "SDL2 was not found, so demo-game and chat-game will not be built")
    return()
endif()

add_library(example_common STATIC common/canvas.cpp common/font.cpp common/options.cpp common/window.cpp)
target_include_directories(example_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(example_common PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(example_common PRIVATE SDL2::SDL2 PUBLIC Threads::Threads)

add_example(demo-game
    demo-game/art.cpp
    demo-game/dungeon.cpp
    demo-game/enemy.cpp
    demo-game/main.cpp
    demo-game/music.cpp
    demo-game/play_screens.cpp
    demo-game/screen.cpp
    demo-game/self_play.cpp
    demo-game/title_screens.cpp
    demo-game/world.cpp
    LIBRARIES example_common)

add_example(chat-game chat-game/main.cpp chat-game/screens.cpp LIBRARIES example_common)
