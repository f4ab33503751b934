# Read by `cpack` for each kind of package. Adds what only the .deb needs.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

# Qt loads these at run time, where dpkg-shlibdeps cannot see them. Their packages differ between releases.
set(owners "")
foreach(plugin platforms/libqxcb.so platforms/libqoffscreen.so)
    get_filename_component(path "${CPACK_STATESCOPE_QT_PLUGINS}/${plugin}" REALPATH)
    execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(NOT owner MATCHES "^([^:]+):")
        message(FATAL_ERROR "No Debian package holds ${path}. A .deb must be built against the system's Qt, with its "
            "plug-ins installed. For another Qt, use `cpack -G TGZ`.")
    endif()
    list(APPEND owners ${CMAKE_MATCH_1})
endforeach()
list(REMOVE_DUPLICATES owners)
list(JOIN owners ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/triggers)

# Runs on the installed files, before they are packed.
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
