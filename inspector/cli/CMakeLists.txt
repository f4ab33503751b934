add_executable(statescope_cli
    check_command.cpp
    command.cpp
    debug_command.cpp
    debug_session.cpp
    debug_steering.cpp
    debug_views.cpp
    diff_command.cpp
    export_command.cpp
    junit.cpp
    learn_command.cpp
    list_command.cpp
    main.cpp
    output.cpp
    record_commands.cpp
    show_command.cpp
    sources.cpp
    summary.cpp
    waiting.cpp
)
set_target_properties(statescope_cli PROPERTIES OUTPUT_NAME statescope)
target_compile_definitions(statescope_cli PRIVATE STATESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(statescope_cli PRIVATE statescope_diagram statescope_live nlohmann_json::nlohmann_json)
install(TARGETS statescope_cli)
