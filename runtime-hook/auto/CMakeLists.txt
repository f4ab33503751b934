# The library that `statescope run --auto` preloads into a game. It links no window system, and not the hook.

# What the launcher and the library must agree on.
add_library(statescope_auto_shared STATIC shared/orders.cpp shared/place.cpp shared/state_words.cpp)
target_link_libraries(statescope_auto_shared PUBLIC statescope_format)
set(targets statescope_auto_shared)

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h STATESCOPE_HAS_GLIBC)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND STATESCOPE_HAS_GLIBC AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp input/*.cpp states/*.cpp system/*.cpp time/*.cpp windows/*.cpp)
    add_library(statescope_auto MODULE ${sources})
    list(APPEND targets statescope_auto)
    set_target_properties(statescope_auto PROPERTIES OUTPUT_NAME statescope-auto
        LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:statescope_hook_shared>)
    target_include_directories(statescope_auto PRIVATE ../include)
    target_compile_definitions(statescope_auto PRIVATE HOOK_FILE="$<TARGET_SONAME_FILE_NAME:statescope_hook_shared>")
    # Optimised in every build: our dlsym() must end in a jump, and the search holds up the game's frames.
    target_compile_options(statescope_auto PRIVATE -O2 -U_FORTIFY_SOURCE)
    target_link_libraries(statescope_auto PRIVATE statescope_auto_shared ${CMAKE_DL_LIBS} pthread)
    add_dependencies(statescope_auto statescope_hook_shared)

    # A game may bring an older C++ runtime, which ours must neither need nor replace. The runtime has a
    # std::random_device too, and ours must win.
    target_link_options(statescope_auto PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,muldefs)
    # The address of a stand-in must be ours, also in a game that exports the same name.
    target_link_options(statescope_auto PRIVATE LINKER:-Bsymbolic)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(statescope_auto PROPERTIES LINK_DEPENDS ${exports})
    target_link_options(statescope_auto PRIVATE LINKER:--version-script=${exports},--gc-sections,-z,defs)
    install(TARGETS statescope_auto LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/statescope)
endif()

set_target_properties(${targets} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
