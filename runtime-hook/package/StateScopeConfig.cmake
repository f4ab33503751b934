# Gives StateScope::hook (static) and StateScope::hook_shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/StateScopeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/StateScopeExportApi.cmake)
statescope_export_api(StateScope::hook)
