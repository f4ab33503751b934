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
