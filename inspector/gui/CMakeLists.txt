add_subdirectory(views)

add_library(statescope_gui STATIC
    banners.cpp
    breakpoints_panel.cpp
    controls.cpp
    debug_menu.cpp
    export_dialog.cpp
    file_menu.cpp
    findings_panel.cpp
    game_menu.cpp
    launch_dialog.cpp
    list_panel.cpp
    look.cpp
    machines_panel.cpp
    main_window.cpp
    panel_area.cpp
    presenter.cpp
    source_opener.cpp
    start_page.cpp
    top_bar.cpp
    view_menu.cpp
    session/background_job.cpp
    session/command_words.cpp
    session/exporting.cpp
    session/flow_file.cpp
    session/game_profile.cpp
    session/notices.cpp
    session/other_runs.cpp
    session/session.cpp
    session/settings.cpp
    session/status_text.cpp
    session/workspace.cpp
)
set_target_properties(statescope_gui PROPERTIES AUTOMOC ON)
target_link_libraries(statescope_gui PUBLIC statescope_views statescope_live statescope_diagram Qt6::Widgets)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(statescope_gui statescope_resources PREFIX /statescope BASE ${resources} FILES
    ${resources}/arrow-down.svg
    ${resources}/sample.statescope
    ${resources}/statescope.svg
    ${resources}/tick.svg
    ${resources}/window.qss
)

add_executable(statescope-inspector main.cpp)
target_compile_definitions(statescope-inspector PRIVATE STATESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(statescope-inspector PRIVATE statescope_gui)

install(TARGETS statescope-inspector)
install(FILES ${resources}/statescope-inspector.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${resources}/statescope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${resources}/statescope-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages
    RENAME statescope.xml)
