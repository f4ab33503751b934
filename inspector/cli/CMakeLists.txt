add_executable(statescope_cli
    command.cpp
    main.cpp
    output.cpp
    sources.cpp
    summary.cpp
    commands/check_command.cpp
    commands/diff_command.cpp
    commands/export_command.cpp
    commands/junit.cpp
    commands/learn_command.cpp
    commands/list_command.cpp
    commands/record_commands.cpp
    commands/show_command.cpp
    debug/debug_command.cpp
    debug/debug_cursor.cpp
    debug/debug_session.cpp
    debug/debug_steering.cpp
    debug/debug_views.cpp
)
set_target_properties(statescope_cli PROPERTIES OUTPUT_NAME statescope)
target_compile_definitions(statescope_cli PRIVATE STATESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(statescope_cli PRIVATE statescope_export statescope_debugger nlohmann_json::nlohmann_json)
install(TARGETS statescope_cli)
