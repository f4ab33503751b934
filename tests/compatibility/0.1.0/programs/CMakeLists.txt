# Builds each program in three ways against an installed StateScope. OLD_HEADERS is the folder of 0.1.0's.
cmake_minimum_required(VERSION 3.21)
project(Programs C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Werror)
find_package(StateScope 0.1 REQUIRED)
find_package(Threads REQUIRED)
link_libraries(Threads::Threads)

foreach(source c_api.c cpp_layer.cpp managers.cpp)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE StateScope::hook)

    add_executable(${name}-old-headers ${source})
    target_include_directories(${name}-old-headers PRIVATE ${OLD_HEADERS})
    target_link_libraries(${name}-old-headers PRIVATE $<TARGET_FILE:StateScope::hook_shared>)

    add_executable(${name}-disabled ${source})
    target_compile_definitions(${name}-disabled PRIVATE STATESCOPE_DISABLE)
    target_include_directories(${name}-disabled PRIVATE $<TARGET_PROPERTY:StateScope::hook,INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
