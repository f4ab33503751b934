target_sources(statescope_core PRIVATE
    csv.cpp
    dot.cpp
    joined_json_lines.cpp
    labels.cpp
    mermaid.cpp
    outline.cpp
    palette.cpp
    perfetto.cpp
    plantuml.cpp
)
