# tests/gpu/run configures this folder as a project of its own, which needs no Python. Within the main
# build its programs are compiled by nvcc all the same, and skip where there is no GPU.
cmake_minimum_required(VERSION 4.4)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(AetherOnGpu LANGUAGES C)
  set(standalone ON)
  set(AETHER_CUDA ON)
  set(AETHER_EXAMPLES ON)
  enable_testing()
  add_subdirectory(../.. aether)
endif()
if(NOT AETHER_CUDA OR NOT AETHER_EXAMPLES OR AETHER_SANITIZE)
  message(STATUS "Leaving out the GPU tests, which need AETHER_CUDA and AETHER_EXAMPLES, and no sanitizers")
  return()
endif()
find_package(CUDAToolkit 12 REQUIRED)
include(Programs.cmake)
include(../runtime/Cases.cmake)

function(add_gpu_test name)
  add_test(NAME gpu_${name} COMMAND ${ARGN})
  set_tests_properties(gpu_${name} PROPERTIES LABELS gpu TIMEOUT 120)
  if(NOT standalone)
    set_tests_properties(gpu_${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

add_aether_kernels(lab_gpu_kernels SOURCES ../runtime/lab.aeth ../runtime/crowd.aeth BACKENDS cpu cuda)
add_runtime_test_program(test_runtime_gpu lab_gpu_kernels test_gpu.c ../cuda/device_cases.c)
target_include_directories(test_runtime_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
add_gpu_test(runtime test_runtime_gpu)
add_gpu_test(runtime_large test_runtime_gpu large)
add_gpu_test(runtime_legacy_stream test_runtime_gpu legacy)

add_compare_program(compare_orbit_gpu orbit_kernels orbit)
add_gpu_test(orbit compare_orbit_gpu ${orbit_ranges})

add_aether_kernels(features_gpu_kernels SOURCES features.aeth BACKENDS cpu cuda)
add_compare_program(compare_features_gpu features_gpu_kernels features)
add_gpu_test(features compare_features_gpu)

add_library(bench_loops_source OBJECT bench_loops.c)
target_compile_definitions(bench_loops_source PRIVATE _DEFAULT_SOURCE)
target_include_directories(bench_loops_source SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(bench_loops_source PUBLIC Aether::runtime m)

add_bench_program(bench_gpu "${CUDAToolkit_NVCC_EXECUTABLE}" -arch=native -Wno-deprecated-gpu-targets)
target_link_libraries(bench_gpu PRIVATE orbit_kernels lab_gpu_kernels)

include(../math/SameBits.cmake)
add_same_bits_cuda_program(math_bits_gpu on_device.cu
  "${CUDAToolkit_NVCC_EXECUTABLE}" -arch=native -Wno-deprecated-gpu-targets --use_fast_math)
add_gpu_test(math_bits math_bits_gpu)

include(../planes/Writers.cmake)
add_aether_kernels(board_gpu_kernels SOURCES ../planes/board.aeth BACKENDS cpu cuda)
add_writers_program(test_writers_gpu board_gpu_kernels
  "${CUDAToolkit_NVCC_EXECUTABLE}" -arch=native -Wno-deprecated-gpu-targets --use_fast_math)
add_gpu_test(planes test_writers_gpu cuda)

include(../groups/Groups.cmake)
add_device_groups_program(test_groups_gpu "${CUDAToolkit_NVCC_EXECUTABLE}" -arch=native -Wno-deprecated-gpu-targets)
target_link_libraries(test_groups_gpu PRIVATE Aether::runtime)
add_gpu_test(groups test_groups_gpu)

if(NOT standalone)
  return()
endif()

file(GLOB ensembles "${Aether_SOURCE_DIR}/tests/bench/ensembles/*.aeth")
add_aether_kernels(ensemble_kernels SOURCES ${ensembles} BACKENDS cpu cuda)
add_executable(bench_loops_gpu)
target_link_libraries(bench_loops_gpu PRIVATE bench_loops_source ensemble_kernels kepler_kernels)
foreach(module IN ITEMS oscillators nbody few_samples)
  add_compare_program(compare_${module}_gpu ensemble_kernels ${module})
endforeach()
add_gpu_test(oscillators compare_oscillators_gpu omega=1:10 zeta=0.01:0.2 steps=0:1000)
add_gpu_test(nbody compare_nbody_gpu)
add_gpu_test(few_samples compare_few_samples_gpu at=0:1)

if(AETHER_GPU_MANAGED)
  add_gpu_test(runtime_unified test_runtime_gpu unified)
endif()

file(GLOB programs "${Aether_SOURCE_DIR}/examples/*/main.c")
foreach(program IN LISTS programs)
  string(REGEX REPLACE ".*/(.*)/main\\.c" "\\1" example "${program}")
  add_gpu_test(example_${example} ${example} cuda)
endforeach()

# Random inputs suit any model that has something to launch, unless a `while` might then never end.
set(conformance "${Aether_SOURCE_DIR}/tests/conformance")
file(GLOB cases CONFIGURE_DEPENDS "${conformance}/cases/*.aeth")
file(GLOB models CONFIGURE_DEPENDS "${Aether_SOURCE_DIR}/examples/*/*.aeth"
     "${Aether_SOURCE_DIR}/tests/runtime/*.aeth")
foreach(model IN LISTS models cases)
  file(READ "${model}" text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  if(NOT text MATCHES "(^|\n)(kernel|term) " OR text MATCHES "[^a-z_]while ")
    continue()
  endif()
  cmake_path(GET model STEM LAST_ONLY module)
  cmake_path(RELATIVE_PATH model BASE_DIRECTORY "${Aether_SOURCE_DIR}" OUTPUT_VARIABLE name)
  string(REGEX REPLACE "^([^A-Za-z].*)" "m_\\1" module "${module}")
  string(MAKE_C_IDENTIFIER "${module}" module)
  string(MAKE_C_IDENTIFIER "${name}" name)
  add_aether_kernels(${name}_kernels SOURCES "${model}" BACKENDS cpu cuda)
  add_compare_program(${name} ${name}_kernels ${module})
  add_gpu_test(${name} ${name})
  if(NOT text MATCHES "[^a-z_]for ")
    add_gpu_test(${name}_extremes ${name} extremes)
  endif()
endforeach()

# The conformance suite proper, whose expected values come from NumPy.
find_program(PYTHON python3)
execute_process(COMMAND "${PYTHON}" -c "import numpy, mpmath" RESULT_VARIABLE no_numpy ERROR_QUIET)
if(no_numpy)
  message(STATUS "No NumPy or mpmath: the conformance models are compared with the CPU on random inputs only")
else()
  add_executable(replay "${conformance}/replay.c")
  target_compile_definitions(replay PRIVATE _DEFAULT_SOURCE)
  target_link_libraries(replay PRIVATE Aether::runtime ${CMAKE_DL_LIBS})
  foreach(case IN LISTS cases)
    cmake_path(GET case STEM name)
    add_gpu_test(conformance_${name} "${PYTHON}" -B "${conformance}/record.py" recorded ${name} --replay)
    set_property(TEST gpu_conformance_${name} PROPERTY ENVIRONMENT
      "AETHC=$<TARGET_FILE:aethc>" "REPLAY=$<TARGET_FILE:replay>" "TARGETS=portable cuda"
      "CC=${CMAKE_C_COMPILER} -O1" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE} -arch=native")
  endforeach()
endif()

# A missing sanitizer fails these tests rather than hiding them. Some cases provoke API errors on purpose.
find_program(COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
foreach(tool IN ITEMS memcheck initcheck racecheck synccheck)
  set(sanitizer "${COMPUTE_SANITIZER}" --tool ${tool} --error-exitcode 1 --report-api-errors no)
  add_gpu_test(${tool}_runtime ${sanitizer} $<TARGET_FILE:test_runtime_gpu>)
  add_gpu_test(${tool}_planes ${sanitizer} $<TARGET_FILE:test_writers_gpu> cuda)
  add_gpu_test(${tool}_groups ${sanitizer} $<TARGET_FILE:test_groups_gpu>)
  add_gpu_test(${tool}_features ${sanitizer} $<TARGET_FILE:compare_features_gpu>)
  add_gpu_test(${tool}_orbit ${sanitizer} $<TARGET_FILE:compare_orbit_gpu> ${orbit_ranges})
endforeach()

# Racecheck must see the barriers that this leaves out, or its silence above means nothing.
add_gpu_test(racecheck_finds_missing_barriers
  "${COMPUTE_SANITIZER}" --tool racecheck $<TARGET_FILE:test_groups_gpu> omissions)
set_tests_properties(gpu_racecheck_finds_missing_barriers PROPERTIES PASS_REGULAR_EXPRESSION "Race reported")
