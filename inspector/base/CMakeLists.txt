target_sources(statescope_core PRIVATE
    spelling.cpp
    strings.cpp
    text_decoder.cpp
)
