add_library(statescope_test_lua_game STATIC lua_game.cpp)
target_link_libraries(statescope_test_lua_game PUBLIC statescope_test_support)
target_compile_definitions(statescope_test_lua_game PRIVATE HOOK_LIBRARY="$<TARGET_FILE:statescope_hook_shared>")

statescope_add_test(test_lua SOURCES test_lua.cpp LIBRARIES statescope_test_lua_game
    NEEDS statescope_cli statescope_hook_shared)
statescope_add_test(test_love SOURCES test_love.cpp LIBRARIES statescope_test_lua_game
    NEEDS statescope_cli statescope_hook_shared FULL)
