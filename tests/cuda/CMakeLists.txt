if(NOT AETHER_CUDA)
  message(STATUS "Leaving out the CUDA tests, since AETHER_CUDA is off")
  return()
endif()
find_package(CUDAToolkit 12 REQUIRED)
find_package(Threads REQUIRED)
include(Standin.cmake)

# As objects it comes before CUDA's own library, from which the linker then needs nothing.
add_library(cuda_standin OBJECT
  standin/device.c standin/fibres.c standin/kernels.c standin/memory.c standin/streams.c)
target_sources(cuda_standin INTERFACE $<TARGET_OBJECTS:cuda_standin>)
target_compile_definitions(cuda_standin PRIVATE _DEFAULT_SOURCE)
# The tests make calloc fail, and gcc would turn some of the stand-in's own mallocs into it.
target_compile_options(cuda_standin PRIVATE -fno-builtin-malloc)
target_include_directories(cuda_standin INTERFACE standin)
target_include_directories(cuda_standin SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cuda_standin PUBLIC Threads::Threads m)

list(JOIN sanitizers " " shim_flags)
if(sanitizers AND CMAKE_C_COMPILER_ID MATCHES "Clang")
  string(APPEND shim_flags " -fno-sanitize=function") # which would need the C++ library
endif()
set(shim_hashes "")
foreach(header IN ITEMS standin/shim.h standin/standin.h)
  file(SHA1 "${CMAKE_CURRENT_SOURCE_DIR}/${header}" hash)
  string(APPEND shim_hashes " ${hash}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
endforeach()
configure_file(standin/shim-nvcc.in "${AETHER_SHIM_NVCC}" @ONLY)

add_executable(aethc_standin)
set_target_properties(aethc_standin PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(aethc_standin PRIVATE aether_cli cuda_standin Aether::runtime)

add_custom_command(OUTPUT test_shim.o
  COMMAND "${AETHER_SHIM_NVCC}" -Wall -Wextra -Werror -c "${CMAKE_CURRENT_SOURCE_DIR}/test_shim.cu" -o test_shim.o
  DEPENDS test_shim.cu "${AETHER_SHIM_NVCC}" VERBATIM)
add_executable(test_shim test_shim.o)
target_link_libraries(test_shim PRIVATE cuda_standin)
add_test(NAME cuda_shim COMMAND test_shim)
add_test(NAME cuda_shim_finds_a_missing_barrier COMMAND test_shim without-barrier)
set_tests_properties(cuda_shim_finds_a_missing_barrier PROPERTIES PASS_REGULAR_EXPRESSION "failed: turn < BLOCKS")

include(../runtime/Cases.cmake)
add_standin_kernels(lab_standin_kernels SOURCES ../runtime/lab.aeth ../runtime/crowd.aeth)
add_runtime_test_program(test_runtime_standin lab_standin_kernels test_standin.c device_cases.c)
target_compile_definitions(test_runtime_standin PRIVATE SCHEDULES_OF_ALL_CASES=$<IF:$<BOOL:${AETHER_SANITIZE}>,3,12>)
foreach(group IN ITEMS traffic schedules allocation_failures missing_waits)
  add_test(NAME cuda_${group} COMMAND test_runtime_standin ${group})
  set_tests_properties(cuda_${group} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

# The real-GPU programs, with their kernels on the CPU.
include(../gpu/Programs.cmake)
set(orbit "${PROJECT_SOURCE_DIR}/examples/orbit/orbit.aeth")
add_standin_kernels(orbit_standin_kernels SOURCES "${orbit}")
add_compare_program(compare_orbit_standin orbit_standin_kernels orbit)
add_compare_program(compare_lab_standin lab_standin_kernels lab)
add_compare_program(compare_crowd_standin lab_standin_kernels crowd)
add_bench_program(bench_standin "${AETHER_SHIM_NVCC}")
target_link_libraries(bench_standin PRIVATE orbit_standin_kernels lab_standin_kernels)
add_test(NAME cuda_orbit_bits COMMAND compare_orbit_standin ${orbit_ranges})
add_test(NAME cuda_lab_bits COMMAND compare_lab_standin extremes)
add_test(NAME cuda_crowd_bits COMMAND compare_crowd_standin)
add_test(NAME cuda_hand_written_orbit_agrees COMMAND bench_standin 300)
if(NOT AETHER_SANITIZE) # where it takes a minute
  add_standin_kernels(features_standin_kernels SOURCES ../gpu/features.aeth)
  add_compare_program(compare_features_standin features_standin_kernels features)
  add_test(NAME cuda_features_bits COMMAND compare_features_standin)
endif()

add_test(NAME cuda_aethc_run
  COMMAND aethc_standin run "${CMAKE_CURRENT_SOURCE_DIR}/../runtime/lab.aeth" advance scale --target cuda
          --size items=1 --set gain=1.5 --set shift=1,2,3 --steps 3 --print y)
set_tests_properties(cuda_aethc_run PROPERTIES PASS_REGULAR_EXPRESSION "4\\.5.* 9.* 13\\.5"
  ENVIRONMENT "NVCC=${AETHER_SHIM_NVCC};XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

foreach(architecture IN ITEMS sm_80 sm_90)
  add_test(NAME cuda_ptxas_${architecture}
    COMMAND "${CMAKE_COMMAND}" "-DAETHC=$<TARGET_FILE:aethc>" "-DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
            "-DINCLUDE=${PROJECT_SOURCE_DIR}/runtime/include" "-DMODEL=${orbit}" -DKERNELS=9
            -DARCHITECTURE=${architecture} -P "${CMAKE_CURRENT_SOURCE_DIR}/check_ptxas.cmake")
  set_tests_properties(cuda_ptxas_${architecture} PROPERTIES LABELS own_build)
endforeach()
