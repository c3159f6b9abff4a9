add_aether_kernels(heat_kernels SOURCES heat.aeth)

add_executable(heat main.c)
target_link_libraries(heat PRIVATE heat_kernels m)
add_test(NAME heat_example COMMAND heat)

if(TARGET Aether::mpi)
  add_executable(heat_mpi main.c)
  target_compile_definitions(heat_mpi PRIVATE WITH_MPI)
  target_link_libraries(heat_mpi PRIVATE heat_kernels Aether::mpi m)
endif()
