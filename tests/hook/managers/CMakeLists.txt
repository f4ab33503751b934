find_package(Threads REQUIRED)

# The managers must behave the same with the hook in and compiled out, so one source makes two tests.
foreach(name state_stack state_machine)
    statescope_add_test(test_${name} SOURCES test_${name}.cpp LIBRARIES StateScope::hook Threads::Threads)
    statescope_add_test(test_${name}_unhooked SOURCES test_${name}.cpp LIBRARIES Threads::Threads)
    target_compile_definitions(test_${name}_unhooked PRIVATE STATESCOPE_DISABLE)
    target_include_directories(test_${name}_unhooked PRIVATE ${PROJECT_SOURCE_DIR}/runtime-hook/include)
    set_target_properties(test_${name}_unhooked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

statescope_add_test(test_cpp_layer SOURCES test_cpp_layer.cpp LIBRARIES statescope_test_observing)
statescope_add_test(test_manager_reports SOURCES test_manager_reports.cpp LIBRARIES statescope_test_observing)

foreach(name cpp_toolchains manager_lifetimes)
    statescope_add_test(test_${name} FULL SOURCES test_${name}.cpp LIBRARIES statescope_test_observing)
    target_compile_definitions(test_${name} PRIVATE HOOK_LIBRARY="$<TARGET_FILE:StateScope::hook>")
endforeach()
# The tests compile these themselves; the targets are for the linter.
foreach(name toolchain_probe lifetime_probe)
    add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(${name} PRIVATE StateScope::hook Threads::Threads)
endforeach()
