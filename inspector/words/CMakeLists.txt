target_sources(statescope_core PRIVATE
    diagram_labels.cpp
    finding_text.cpp
    labels.cpp
    phase_text.cpp
    rows.cpp
    stack_text.cpp
    statistics.cpp
    transition_text.cpp
)
