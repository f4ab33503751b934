foreach(part html css js)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/html/page.${part})
    file(READ ${file} page_${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(html/page_files.h.in generated/page_files.h @ONLY)

add_library(statescope_export STATIC
    export.cpp
    html/html.cpp
    pictures/painted.cpp
    pictures/diagram_page.cpp
    pictures/svg.cpp
    text/csv.cpp
    text/dot.cpp
    text/mermaid.cpp
    text/text_diagram.cpp
    text/perfetto.cpp
    text/plantuml.cpp
)
target_include_directories(statescope_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(statescope_export PUBLIC statescope_diagram PRIVATE nlohmann_json::nlohmann_json)
