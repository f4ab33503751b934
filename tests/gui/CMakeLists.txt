add_subdirectory(views)

add_library(statescope_inspector_driver STATIC inspector_driver.cpp)
target_link_libraries(statescope_inspector_driver PUBLIC statescope_gui statescope_test_support)

statescope_add_test(window_attach_test SOURCES window_attach_test.cpp
    LIBRARIES statescope_inspector_driver NEEDS demo-game chat-game statescope-inspector)
statescope_add_test(window_debug_test SOURCES window_debug_test.cpp
    LIBRARIES statescope_inspector_driver NEEDS demo-game)
statescope_add_test(window_files_test SOURCES window_files_test.cpp
    LIBRARIES statescope_inspector_driver NEEDS demo-game)
statescope_add_test(window_look_test SOURCES window_look_test.cpp
    LIBRARIES statescope_inspector_driver NEEDS demo-game)
statescope_add_test(window_settings_test SOURCES window_settings_test.cpp
    LIBRARIES statescope_gui NEEDS statescope-inspector)
