# The hook. It needs the C library and threads, and not even the C++ runtime.
find_package(Threads REQUIRED)

add_library(statescope_format INTERFACE)
target_include_directories(statescope_format INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

function(statescope_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} include)
    set_target_properties(${name} PROPERTIES
        CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
        target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
    endif()
endfunction()

statescope_add_objects(statescope_journal_objects
    journal/folder.cpp
    journal/journal_batches.cpp
    journal/journal_reader.cpp
    platform/files_posix.cpp
    platform/sockets_posix.cpp)

# Finding and reading journals, for the inspector.
add_library(statescope_journal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:statescope_journal_objects>)
target_link_libraries(statescope_journal PUBLIC statescope_format)

add_library(statescope_hook STATIC $<TARGET_OBJECTS:statescope_journal_objects>)
add_library(StateScope::hook ALIAS statescope_hook)
target_include_directories(statescope_hook INTERFACE include)
set_target_properties(statescope_hook PROPERTIES OUTPUT_NAME statescope)
