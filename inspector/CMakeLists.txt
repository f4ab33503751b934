set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Network Gui Widgets)

# The rooms from base to analysis make one library.
add_library(statescope_core STATIC)
target_include_directories(statescope_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(statescope_core PUBLIC statescope_format Qt6::Core PRIVATE nlohmann_json::nlohmann_json)

foreach(room base history words formats analysis sources debugger diagram export cli gui)
    add_subdirectory(${room})
endforeach()
