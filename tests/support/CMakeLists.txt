add_library(statescope_test_support STATIC sandbox.cpp)
target_include_directories(statescope_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(statescope_test_support PUBLIC Qt6::Core Qt6::Test)
set_source_files_properties(sandbox.cpp PROPERTIES COMPILE_DEFINITIONS SOURCE_DIR="${PROJECT_SOURCE_DIR}")
