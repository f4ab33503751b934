add_library(statescope_core STATIC
    callback_matcher.cpp catalogue.cpp evidence.cpp graph.cpp history_builder.cpp json_line.cpp
    json_lines_decoder.cpp json_lines_writer.cpp queries.cpp recording.cpp request_matcher.cpp stack_keeper.cpp
    stream_decoder.cpp text.cpp text_encoding.cpp
    comparison.cpp coverage.cpp edited_json.cpp findings.cpp flow.cpp flow_file.cpp
    rules/crash.cpp rules/empty.cpp rules/flicker.cpp rules/hitch.cpp rules/leak.cpp rules/lifecycle.cpp
    rules/loop.cpp rules/misuse.cpp rules/orphan.cpp rules/repeated_state.cpp rules/requests.cpp rules/rule.cpp
    rules/unexpected_transition.cpp)
target_include_directories(statescope_core PUBLIC ${PROJECT_SOURCE_DIR}/inspector)
target_link_libraries(statescope_core PUBLIC statescope_format PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(export)
