target_sources(statescope_core PRIVATE
    diagram_labels.cpp
    labels.cpp
)
