# make && cmake -S examples/c -B build -DCMAKE_PREFIX_PATH=$PWD/target/c && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(toy_runtime C)

find_package(clopts 0.2 REQUIRED)
add_executable(runtime runtime.c)
target_link_libraries(runtime PRIVATE clopts::static)
