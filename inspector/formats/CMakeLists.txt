target_sources(statescope_core PRIVATE
    json_line.cpp
    json_lines_decoder.cpp
    json_lines_writer.cpp
    recording.cpp
    stream_decoder.cpp
)
