# Cross-compiled as a user would, with AETHER_AETHC naming the host's aethc.
cmake_minimum_required(VERSION 4.4)
project(Cross LANGUAGES C)
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
add_subdirectory(../../.. aether)

add_aether_kernels(mixed_kernels SOURCES ../mixed.aeth)
add_executable(digest ../digest.c)
target_link_libraries(digest PRIVATE mixed_kernels m)
# Linking with the flag also switches on flush-to-zero.
target_compile_options(mixed_kernels PRIVATE -O2 -ffast-math)
target_link_options(digest PRIVATE -ffast-math)

include(../../math/SameBits.cmake)
add_executable(math_bits ../../math/on_lanes.c)
target_compile_definitions(math_bits PRIVATE SUITE=math_tested)
target_include_directories(math_bits PRIVATE "${math_templates}")
target_link_libraries(math_bits PRIVATE math_comparison)

add_executable(replay EXCLUDE_FROM_ALL ../../conformance/replay.c)
target_compile_definitions(replay PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(replay PRIVATE Aether::runtime ${CMAKE_DL_LIBS})
