include(SameBits.cmake)
find_library(MPFR_LIBRARY mpfr REQUIRED)

# Accuracy is measured once, on the fastest lanes. Every other build must then give the same bits.
list(GET native_isas -1 best)
add_library(math_best OBJECT on_lanes.c)
target_compile_definitions(math_best PRIVATE SUITE=math_tested)
target_compile_options(math_best PRIVATE ${flags_${best}})
target_include_directories(math_best PRIVATE "${math_templates}")

add_executable(math_ulp ulp.c inputs.c oracle.c)
target_link_libraries(math_ulp PRIVATE math_best "${MPFR_LIBRARY}" m)
add_test(NAME math_ulp COMMAND math_ulp)

add_executable(math_bits)
target_link_libraries(math_bits PRIVATE math_best math_comparison)
add_test(NAME math_bits COMMAND math_bits)

set(model "${CMAKE_CURRENT_SOURCE_DIR}/folding.aeth")
foreach(real IN ITEMS f64 f32)
  add_test(NAME math_folding_${real} COMMAND aethc run "${model}" compare --size points=3 --real ${real})
  set_tests_properties(math_folding_${real} PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

# What follows is built by other compilers, which the sanitizers would not reach.
if(AETHER_SANITIZE)
  return()
endif()

function(require_same_bits name source)
  add_same_bits_program(math_bits_${name} ${source} ${ARGN} -fPIC -Wall -Wextra -Werror)
  add_test(NAME math_bits_${name} COMMAND math_bits_${name})
endfunction()

# Interleavings, mask widths and hostile flags take turns.
set(gcc_PORTABLE -O3 -ffast-math -march=native)
set(gcc_AVX2 -O2 -DAETH_WAYS=2 -DAETH_MASK_BITS=32)
set(gcc_AVX512 -O1 -ffast-math -DAETH_WAYS=8 -DAETH_MASK_BITS=32)
set(clang_PORTABLE -O3 -ffast-math -fno-finite-math-only -ffp-contract=fast -march=native)
set(clang_AVX2 -O2 -ffast-math -fno-finite-math-only -DAETH_WAYS=4)
set(clang_AVX512 -O2 -ffp-contract=fast -DAETH_WAYS=2)
foreach(isa IN LISTS native_isas)
  string(TOLOWER ${isa} lower)
  foreach(compiler IN ITEMS gcc clang)
    require_same_bits(${lower}_${compiler} on_lanes.c "${AETHER_${compiler}}" ${${compiler}_${isa}} ${flags_${isa}})
  endforeach()
endforeach()
if(EMULATED_AVX512 IN_LIST tested_isas)
  require_same_bits(emulated_avx512 on_lanes.c "${AETHER_clang}" -O0 -DAETH_WAYS=2 ${flags_EMULATED_AVX512})
endif()
require_same_bits(cxx on_host.c "${AETHER_clang}" -x c++ -O2 -fno-exceptions)

if(NOT AETHER_CUDA)
  return()
endif()
find_package(CUDAToolkit 12 REQUIRED)
include(../cuda/Standin.cmake)

add_same_bits_cuda_program(math_bits_standin on_device.cu "${AETHER_SHIM_NVCC}")
target_link_libraries(math_bits_standin PRIVATE cuda_standin)
add_test(NAME math_bits_standin COMMAND math_bits_standin)

add_same_bits_cuda_program(math_bits_nvcc_host on_host.c "${CUDAToolkit_NVCC_EXECUTABLE}" -x cu
                           -Werror all-warnings -Wno-deprecated-gpu-targets -Xcompiler -ffast-math,-march=native)
add_test(NAME math_bits_nvcc_host COMMAND math_bits_nvcc_host)

add_test(NAME math_ptxas
  COMMAND "${CMAKE_COMMAND}" "-DAETHC=$<TARGET_FILE:aethc>" "-DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
          "-DINCLUDE=${PROJECT_SOURCE_DIR}/runtime/include" "-DMODEL=${model}" -DKERNELS=1
          -DARCHITECTURE=sm_80 -P "${PROJECT_SOURCE_DIR}/tests/cuda/check_ptxas.cmake")
