# Writes the hook as two files, statescope.h and statescope.cpp, to drop into any build.
#
# Usage: cmake -DOUT=FOLDER -P runtime-hook/package/amalgamate.cmake
cmake_minimum_required(VERSION 3.21)
if(NOT OUT)
    message(FATAL_ERROR "Say where to write the files: cmake -DOUT=FOLDER -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

# Sets `result` to the file's text, with each of our headers in place of its first #include.
function(expand path result)
    get_property(seen GLOBAL PROPERTY "seen ${path}")
    if(seen)
        set(${result} "" PARENT_SCOPE)
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${path}" TRUE)
    file(READ "${root}/${path}" text)
    string(REPLACE "#pragma once\n" "" text "${text}")
    string(REPLACE "#include <statescope/statescope.h>\n" "" text "${text}")
    string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
    get_filename_component(folder "${path}" DIRECTORY)
    foreach(line IN LISTS includes)
        string(REGEX REPLACE ".*\"(.+)\"" "\\1" header "${line}")
        if(NOT EXISTS "${root}/${header}")
            set(header "${folder}/${header}")
        endif()
        expand("${header}" inner)
        string(REPLACE "${line}\n" "${inner}" text "${text}")
    endforeach()
    set(${result} "\n// ---- ${path} ----\n${text}" PARENT_SCOPE)
endfunction()

file(GLOB headers RELATIVE "${root}" "${root}/base/*.h" "${root}/platform/*.h")
list(FILTER headers EXCLUDE REGEX "_(posix|windows)\\.h$")
file(GLOB_RECURSE sources RELATIVE "${root}" "${root}/journal/*.cpp" "${root}/src/*.cpp")
file(GLOB back_ends RELATIVE "${root}" "${root}/platform/*.cpp")
list(FILTER back_ends EXCLUDE REGEX "/dll_")

# Both a source and a back end use this one, each within an #if of its own.
expand(platform/symbols_posix.h symbols)

# The shared headers go first, so that none lands inside one system's #if. The back ends go last, so that
# the macros of the system's headers touch nothing else.
set(body "#ifndef _WIN32\n${symbols}#endif\n")
foreach(path IN LISTS headers sources back_ends)
    expand("${path}" text)
    string(APPEND body "${text}")
endforeach()

# Clang warns of an unused constant once it is no longer in a header.
string(REPLACE "\nconstexpr " "\n[[maybe_unused]] constexpr " body "${body}")

file(READ "${root}/../LICENSE" licence)
file(READ "${root}/include/statescope/statescope.h" header)
set(notice "/* Generated from StateScope's runtime-hook/ by amalgamate.cmake; do not edit.\n\n${licence}*/\n")
set(no_inline [[
/* Clang refuses an inline and a real definition in one C++ file, as a unity build would have them. */
#if defined(__clang__) && defined(__cplusplus) && !defined(STATESCOPE_NO_INLINE)
#define STATESCOPE_NO_INLINE
#endif
]])
file(WRITE "${OUT}/statescope.h" "${notice}${no_inline}${header}")
file(WRITE "${OUT}/statescope.cpp"
    "${notice}#include \"statescope.h\"\n\n#ifndef STATESCOPE_DISABLE\n${body}\n#endif // STATESCOPE_DISABLE\n")
