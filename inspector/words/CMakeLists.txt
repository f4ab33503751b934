target_sources(statescope_core PRIVATE
    diagram_labels.cpp
    text.cpp
)
