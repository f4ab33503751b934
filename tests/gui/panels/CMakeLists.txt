add_library(statescope_played_game STATIC played_game.cpp)
target_link_libraries(statescope_played_game PUBLIC statescope_test_support statescope_gui)

foreach(name test_graph_view test_panels test_timeline)
    statescope_add_test(${name} SOURCES ${name}.cpp LIBRARIES statescope_played_game SANITIZE ${window_libraries})
endforeach()
foreach(name test_shape_panels test_timeline_range)
    statescope_add_test(${name} SOURCES ${name}.cpp LIBRARIES statescope_played_game statescope_test_histories)
endforeach()
statescope_add_test(test_graph_map SOURCES test_graph_map.cpp
    LIBRARIES statescope_played_game statescope_test_histories SANITIZE ${window_libraries})
