target_sources(statescope_core PRIVATE
    palette.cpp
)
