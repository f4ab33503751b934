# Puts the files that are staged for the .deb where, and how, Debian expects them.
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(share "${prefix}/share")

# Debian's zsh looks in site-functions only under /usr/local.
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

# The loader finds the library by itself.
file(GLOB_RECURSE description "${prefix}/*/statescope.pc")
file(READ "${description}" flags)
string(REPLACE "-Wl,-rpath,\${libdir} " "" flags "${flags}")
file(WRITE "${description}" "${flags}")

set(changelog "${share}/doc/statescope/changelog")
file(WRITE "${changelog}"
    "statescope (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n  * Package StateScope ${CPACK_PACKAGE_VERSION}.\n")
# Only a maintainer who has an address can sign it.
if(CPACK_PACKAGE_CONTACT MATCHES "<.+@.+>")
    string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
    file(APPEND "${changelog}" "\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
endif()

file(GLOB pages "${share}/man/man1/*.1")
execute_process(COMMAND gzip -9n "${changelog}" ${pages} COMMAND_ERROR_IS_FATAL ANY)
