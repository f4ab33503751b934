target_sources(statescope_core PRIVATE
    text_encoding.cpp
)
