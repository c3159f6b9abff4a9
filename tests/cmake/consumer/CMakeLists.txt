cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)
enable_testing()

add_subdirectory("${AETHER_SOURCE}" aether EXCLUDE_FROM_ALL)

add_aether_kernels(kernels SOURCES scale.aeth INCLUDE_DIRS parts ${KERNEL_OPTIONS})
add_executable(app main.c)
target_link_libraries(app PRIVATE kernels)

add_executable(by_hand by_hand.c)
target_link_libraries(by_hand PRIVATE Aether::templates)
