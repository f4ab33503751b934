# Makes an executable that links `target` export the API. A module that the game loads later then finds the
# game's hook, rather than starting one of its own. The flag depends on the game's linker, so this file is
# installed too.
function(statescope_export_api target)
    if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
        return()
    endif()
    include(CheckLinkerFlag)
    set(CMAKE_REQUIRED_QUIET ON)
    set(language CXX)
    if(CMAKE_C_COMPILER_LOADED)
        set(language C)
    endif()
    # gold takes no pattern in --export-dynamic-symbol.
    set(flag "LINKER:--dynamic-list=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/statescope.symbols")
    check_linker_flag(${language} "${flag}" StateScope_LINKER_TAKES_LIST)
    if(NOT StateScope_LINKER_TAKES_LIST)
        # Zig's linker can only export everything.
        set(flag "LINKER:--export-dynamic")
    endif()
    set(option "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${flag}>")
    get_target_property(imported ${target} IMPORTED)
    if(NOT imported)
        set(option "$<BUILD_INTERFACE:${option}>")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS "${option}")
endfunction()
