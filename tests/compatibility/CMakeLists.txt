# 0.1.0's game with 0.1.0's hook. The files are touched because the archive keeps their old times.
set(old_hook ${CMAKE_CURRENT_BINARY_DIR}/hook-0.1.0)
file(MAKE_DIRECTORY ${old_hook})
add_custom_command(OUTPUT ${old_hook}/statescope.cpp DEPENDS 0.1.0/hook.tar.xz WORKING_DIRECTORY ${old_hook}
    COMMAND ${CMAKE_COMMAND} -E tar xf ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0/hook.tar.xz
    COMMAND ${CMAKE_COMMAND} -E touch statescope.cpp
    VERBATIM)
find_package(Threads REQUIRED)
add_executable(game-0.1.0 0.1.0/programs/game.c ${old_hook}/statescope.cpp)
set_target_properties(game-0.1.0 PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(game-0.1.0 PRIVATE ${old_hook}/include ${old_hook}/include/statescope)
target_compile_options(game-0.1.0 PRIVATE -w)
target_link_libraries(game-0.1.0 PRIVATE Threads::Threads)

# Its journal reader. The game comes first, because that unpacks the hook.
add_executable(reader-0.1.0 journal_reader_main.cpp)
add_dependencies(reader-0.1.0 game-0.1.0)
set_target_properties(reader-0.1.0 PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(reader-0.1.0 PRIVATE ${old_hook}/include/statescope)
target_compile_definitions(reader-0.1.0 PRIVATE STATESCOPE_RELEASE_HOOK="${old_hook}/statescope.cpp")
target_compile_options(reader-0.1.0 PRIVATE -w)
target_link_libraries(reader-0.1.0 PRIVATE Threads::Threads)
# For the linter.
add_executable(reader-today EXCLUDE_FROM_ALL journal_reader_main.cpp)
target_link_libraries(reader-today PRIVATE statescope_journal)

add_executable(game-today 0.1.0/programs/game.c)
target_link_libraries(game-today PRIVATE StateScope::hook)

add_library(statescope_test_release STATIC release.cpp)
target_link_libraries(statescope_test_release PUBLIC statescope_test_support)
target_compile_definitions(statescope_test_release PUBLIC CMAKE_PROGRAM="${CMAKE_COMMAND}")

# Installs this build as it is, so it needs all that is installed.
statescope_add_test(test_release_programs SOURCES test_release_programs.cpp
    LIBRARIES statescope_test_release statescope_test_histories
    NEEDS game-0.1.0 statescope_cli_man statescope-inspector_man statescope_hook statescope_hook_shared)
target_compile_definitions(test_release_programs PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}"
    OLD_HOOK="${old_hook}" LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")

statescope_add_test(test_release_files SOURCES test_release_files.cpp LIBRARIES statescope_test_release
    NEEDS statescope_cli statescope-inspector)
statescope_add_test(test_release_settings SOURCES test_release_settings.cpp
    LIBRARIES statescope_test_release statescope_inspector_driver)
statescope_add_test(test_release_steering SOURCES test_release_steering.cpp LIBRARIES statescope_test_release
    NEEDS statescope_cli game-0.1.0 game-today)
statescope_add_test(test_release_reader SOURCES test_release_reader.cpp LIBRARIES statescope_test_histories
    NEEDS hook-puppet reader-0.1.0)
