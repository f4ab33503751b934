target_sources(statescope_core PRIVATE
    spelling.cpp
    text.cpp
    text_encoding.cpp
)
