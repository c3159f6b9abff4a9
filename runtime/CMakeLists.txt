find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

if(NOT DEFINED AETHER_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
option(AETHER_CUDA "Build the CUDA backend" ${CUDAToolkit_FOUND})

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/device_cuda\\.c$")
add_library(aether ${sources})
add_library(Aether::runtime ALIAS aether)
set_target_properties(aether PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(aether PRIVATE _DEFAULT_SOURCE)
target_include_directories(aether
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE "${PROJECT_SOURCE_DIR}/templates")
target_link_libraries(aether PRIVATE OpenMP::OpenMP_C Threads::Threads m)

if(AETHER_CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  target_sources(aether PRIVATE device_cuda.c)
  target_compile_definitions(aether PRIVATE AETH_WITH_CUDA)
  target_link_libraries(aether PRIVATE CUDA::cudart_static)
endif()

if(NOT DEFINED AETHER_MPI AND NOT CMAKE_CROSSCOMPILING)
  find_package(MPI 3 QUIET COMPONENTS C)
endif()
option(AETHER_MPI "Build Aether::mpi" ${MPI_C_FOUND})

if(AETHER_MPI)
  find_package(MPI 3 REQUIRED COMPONENTS C)
  add_library(aether_mpi mpi/network_mpi.c)
  add_library(Aether::mpi ALIAS aether_mpi)
  set_target_properties(aether_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(aether_mpi PRIVATE _DEFAULT_SOURCE)
  target_link_libraries(aether_mpi PUBLIC aether MPI::MPI_C PRIVATE Threads::Threads)
endif()
