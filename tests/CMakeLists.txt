set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Gui Svg Widgets Test)

add_subdirectory(support)

# statescope_add_test(NAME SOURCES ... [LIBRARIES ...] [NEEDS targets...] [FULL])
#
# One Qt Test program. NEEDS names the programs that it runs. FULL marks a test that needs heavy extras,
# which only `scripts/test --full` installs and runs.
function(statescope_add_test name)
    cmake_parse_arguments(ARG "FULL" "" "SOURCES;LIBRARIES;NEEDS" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE statescope_test_support ${ARG_LIBRARIES})
    if(ARG_NEEDS)
        add_dependencies(${name} ${ARG_NEEDS})
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;SDL_VIDEODRIVER=dummy")
    if(ARG_FULL)
        set_tests_properties(${name} PROPERTIES LABELS full)
    endif()
endfunction()

foreach(folder hook history formats analysis sources debugger diagram export cli gui
        examples fuzz bench packaging docs)
    add_subdirectory(${folder})
endforeach()

# The core's tests over a core with ASan and UBSan. `scripts/test --full` builds them.
get_target_property(core_sources statescope_core SOURCES)
add_library(statescope_core_sanitized STATIC EXCLUDE_FROM_ALL ${core_sources})
target_include_directories(statescope_core_sanitized PUBLIC ${PROJECT_SOURCE_DIR}/inspector)
target_link_libraries(statescope_core_sanitized PUBLIC statescope_format Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(statescope_core_sanitized PRIVATE
    -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(statescope_core_sanitized INTERFACE -fsanitize=address,undefined)
add_custom_target(sanitized_tests)
foreach(path history/test_history history/test_evidence formats/test_json_lines formats/test_recording
        analysis/test_flow analysis/test_rules)
    cmake_path(GET path FILENAME name)
    statescope_add_test(${name}_sanitized FULL SOURCES ${path}.cpp support/histories.cpp
        LIBRARIES statescope_core_sanitized NEEDS hook-puppet statescope_cli)
    set_target_properties(${name}_sanitized PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(sanitized_tests ${name}_sanitized)
endforeach()
