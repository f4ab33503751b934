add_subdirectory(panels)

add_library(statescope_inspector_driver STATIC inspector_driver.cpp)
target_link_libraries(statescope_inspector_driver PUBLIC statescope_gui statescope_test_support)

statescope_add_test(test_window_attach SOURCES test_window_attach.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game chat-game statescope-inspector)
statescope_add_test(test_window_debug SOURCES test_window_debug.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game puppet-game)
statescope_add_test(test_window_docks SOURCES test_window_docks.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries})
statescope_add_test(test_window_files SOURCES test_window_files.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game)
statescope_add_test(test_window_instances SOURCES test_window_instances.cpp
    LIBRARIES statescope_inspector_driver NEEDS demo-game)
statescope_add_test(test_window_keeps SOURCES test_window_keeps.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS puppet-game hook-puppet statescope_cli)
statescope_add_test(test_window_look SOURCES test_window_look.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game)
statescope_add_test(test_window_settings SOURCES test_window_settings.cpp
    LIBRARIES statescope_gui NEEDS statescope-inspector)
statescope_add_test(test_window_graph SOURCES test_window_graph.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries})
statescope_add_test(test_window_choices SOURCES test_window_choices.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game puppet-game)
statescope_add_test(test_window_shapes SOURCES test_window_shapes.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries})
statescope_add_test(test_window_wording SOURCES test_window_wording.cpp
    LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
    NEEDS demo-game puppet-game)
statescope_add_test(test_window_evidence SOURCES test_window_evidence.cpp
    LIBRARIES statescope_inspector_driver statescope_played_game SANITIZE ${window_libraries}
    NEEDS puppet-game)
if(TARGET statescope_auto)
    statescope_add_test(test_window_auto SOURCES test_window_auto.cpp
        LIBRARIES statescope_inspector_driver SANITIZE ${window_libraries}
        NEEDS stack-game menu-game)
endif()
