set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Gui Svg Widgets)

foreach(layer core live diagram cli gui)
    add_subdirectory(${layer})
endforeach()
