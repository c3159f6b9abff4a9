add_executable(test_rows indexes.c removals.c table.c)
target_compile_definitions(test_rows PRIVATE _DEFAULT_SOURCE)
target_include_directories(test_rows PRIVATE "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/templates")
add_test(NAME rows_cpu COMMAND test_rows cpu)
add_test(NAME rows_cpu_on_fewer_threads_than_shares COMMAND test_rows cpu)
set_tests_properties(rows_cpu PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
set_tests_properties(rows_cpu_on_fewer_threads_than_shares PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1)

if(AETHER_CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  include(../cuda/Standin.cmake)
  set(services "-I${PROJECT_SOURCE_DIR}/templates" "-I${PROJECT_SOURCE_DIR}/runtime/include"
               -c "${CMAKE_CURRENT_SOURCE_DIR}/services.cu")
  add_custom_command(OUTPUT services.o
    COMMAND "${AETHER_SHIM_NVCC}" -Wall -Wextra -Werror ${services} -MD -MF services.d
            -o "${CMAKE_CURRENT_BINARY_DIR}/services.o"
    DEPENDS services.cu "${AETHER_SHIM_NVCC}" DEPFILE services.d VERBATIM)
  target_sources(test_rows PRIVATE services.o)
  target_compile_definitions(test_rows PRIVATE WITH_STANDIN)
  target_link_libraries(test_rows PRIVATE cuda_standin)
  add_test(NAME rows_cuda_standin COMMAND test_rows cuda)
  add_test(NAME rows_nvcc_compiles_the_services
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++20 -Werror all-warnings ${services} -o for_device.o)
  set_tests_properties(rows_nvcc_compiles_the_services PROPERTIES LABELS own_build)
endif()
target_link_libraries(test_rows PRIVATE Aether::runtime)
