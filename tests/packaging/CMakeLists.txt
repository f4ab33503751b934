statescope_add_test(test_shell_help SOURCES test_shell_help.cpp
    NEEDS statescope_cli_man statescope-inspector_man plain-c-game)

# Packs this build as it is, so it needs all that is installed.
statescope_add_test(test_packages SOURCES test_packages.cpp FULL
    NEEDS statescope_cli_man statescope-inspector_man statescope_hook statescope_hook_shared)
target_compile_definitions(test_packages PRIVATE CPACK="${CMAKE_CPACK_COMMAND}")
