include(../runtime/Cases.cmake)

# The stand-in's kernels serve the CPU too, and tests/mpi.
if(AETHER_CUDA)
  include(../cuda/Standin.cmake)
  add_standin_kernels(grid_kernels SOURCES cells.aeth swarm.aeth)
  target_compile_definitions(grid_kernels INTERFACE WITH_STANDIN)
else()
  add_aether_kernels(grid_kernels SOURCES cells.aeth swarm.aeth)
endif()

add_library(grid_cases STATIC rig.c grid_cases.c sample_cases.c)
target_include_directories(grid_cases PUBLIC . ../runtime)
target_compile_options(grid_cases PRIVATE -ffp-contract=off)
target_link_libraries(grid_cases PUBLIC grid_kernels)

add_checked_program(test_grid grid_cases test_grid.c)
add_test(NAME grid_cpu COMMAND test_grid)
if(AETHER_CUDA)
  add_test(NAME grid_cuda COMMAND test_grid cuda)
endif()
