# With STATESCOPE_FUZZ, which scripts/fuzz sets, these are libFuzzer programs. Otherwise each is a quick test
# that replays cases/NAME: the starting inputs, and every input that ever made the target fail.
option(STATESCOPE_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(statescope_fuzz_support STATIC exercise.cpp)
target_include_directories(statescope_fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(statescope_fuzz_support PUBLIC statescope_core)
add_library(statescope_fuzz_replay OBJECT replay.cpp)

function(statescope_add_fuzzer name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(fuzz_${name} fuzz_${name}.cpp ${ARG_SOURCES})
    target_link_libraries(fuzz_${name} PRIVATE ${ARG_LIBRARIES})
    if(STATESCOPE_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_link_libraries(fuzz_${name} PRIVATE statescope_fuzz_replay)
        add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/cases/${name})
    endif()
endfunction()

foreach(name records json_lines flow)
    statescope_add_fuzzer(${name} LIBRARIES statescope_fuzz_support)
endforeach()
# The grammar alone, so that fuzzing need not build the rest of its layer.
statescope_add_fuzzer(conditions LIBRARIES statescope_core nlohmann_json::nlohmann_json
    SOURCES ${PROJECT_SOURCE_DIR}/inspector/debugger/conditions.cpp ${PROJECT_SOURCE_DIR}/inspector/debugger/tokens.cpp
    ${PROJECT_SOURCE_DIR}/inspector/sources/game/breakpoint.cpp)
statescope_add_fuzzer(commands LIBRARIES StateScope::hook statescope_format)
