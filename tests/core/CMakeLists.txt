add_executable(script-game script_game.cpp)
target_link_libraries(script-game PRIVATE StateScope::hook)

add_library(statescope_test_histories STATIC histories.cpp)
target_link_libraries(statescope_test_histories PUBLIC statescope_core statescope_test_support)

foreach(name test_history test_json_lines test_flow)
    statescope_add_test(${name} SOURCES ${name}.cpp LIBRARIES statescope_test_histories)
endforeach()
foreach(name test_evidence test_recording test_rules)
    statescope_add_test(${name} SOURCES ${name}.cpp LIBRARIES statescope_test_histories
        NEEDS script-game statescope_cli)
endforeach()

# The same tests over a core with ASan and UBSan. `scripts/test --full` builds them.
get_target_property(core_sources statescope_core SOURCES)
add_library(statescope_core_sanitized STATIC EXCLUDE_FROM_ALL ${core_sources})
target_include_directories(statescope_core_sanitized PUBLIC ${PROJECT_SOURCE_DIR}/inspector)
target_link_libraries(statescope_core_sanitized PUBLIC statescope_format Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(statescope_core_sanitized PRIVATE
    -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(statescope_core_sanitized INTERFACE -fsanitize=address,undefined)
add_custom_target(sanitized_tests)
foreach(name test_history test_json_lines test_flow test_evidence test_recording test_rules)
    statescope_add_test(${name}_sanitized FULL SOURCES ${name}.cpp histories.cpp
        LIBRARIES statescope_core_sanitized NEEDS script-game statescope_cli)
    set_target_properties(${name}_sanitized PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(sanitized_tests ${name}_sanitized)
endforeach()
