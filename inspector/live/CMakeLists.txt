add_library(statescope_live STATIC safe_file.cpp)
target_link_libraries(statescope_live PUBLIC statescope_core Qt6::Core PRIVATE Qt6::Network)
