foreach(part html css js)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/formats/page.${part})
    file(READ ${file} page_${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(formats/page_files.h.in generated/page_files.h @ONLY)

add_library(statescope_diagram STATIC
    export.cpp
    graphviz.cpp
    layout.cpp
    legend.cpp
    painter.cpp
    route.cpp
    routing.cpp
    scene.cpp
    surface.cpp
    theme.cpp
    formats/html.cpp
    formats/painted.cpp
    formats/sheet.cpp
    formats/svg.cpp
)
target_include_directories(statescope_diagram PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(statescope_diagram PUBLIC statescope_core Qt6::Gui)
