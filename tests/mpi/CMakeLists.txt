if(NOT AETHER_MPI)
  message(STATUS "Leaving out the MPI tests, since AETHER_MPI is off")
  return()
endif()
find_package(MPI 3 REQUIRED COMPONENTS C)
include(../runtime/Cases.cmake)
add_checked_program(test_mpi "grid_cases;Aether::mpi" test_mpi.c traffic.c)

# For Open MPI: more ranks than cores, on this machine alone, as any user. It keeps memory at exit, so
# these tests count the runtime's allocations themselves.
set(settings
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_WAIT_POLICY=passive LSAN_OPTIONS=detect_leaks=0)

function(add_mpi_test name ranks program)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                "$<TARGET_FILE:${program}>" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 120 PROCESSORS 2)
endfunction()

foreach(ranks IN ITEMS 1 2 3 4 6 8)
  add_mpi_test(mpi_${ranks}_ranks ${ranks} test_mpi)
endforeach()
add_mpi_test(mpi_progress_thread 2 test_mpi thread)
if(AETHER_CUDA)
  add_mpi_test(mpi_cuda_staged 3 test_mpi cuda)
  add_mpi_test(mpi_cuda_aware 2 test_mpi aware)
endif()
if(TARGET heat_mpi)
  add_mpi_test(mpi_heat_example 3 heat_mpi)
endif()
