# cmake -S . -B build && cmake --build build && build/tree_walk
cmake_minimum_required(VERSION 3.21)
project(tree_walk LANGUAGES CXX CUDA)

find_package(decoro REQUIRED)

add_executable(tree_walk tree_walk.cu)
set_target_properties(tree_walk PROPERTIES CUDA_STANDARD 17)
decoro_lower(tree_walk)
