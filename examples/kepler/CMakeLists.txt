add_aether_kernels(kepler_kernels SOURCES kepler.aeth BACKENDS cpu cuda)
add_executable(kepler main.c)
target_link_libraries(kepler PRIVATE kepler_kernels m)

add_test(NAME kepler_example COMMAND kepler)
