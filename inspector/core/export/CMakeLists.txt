target_sources(statescope_core PRIVATE
    labels.cpp
    palette.cpp
)
