find_library(MPFR_LIBRARY mpfr REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
set(templates "${PROJECT_SOURCE_DIR}/templates")

# Accuracy is measured through aether_band.h. Every other build must then give the same bits.
add_library(band_portable STATIC on_host.c points.c ../math/inputs.c)
target_compile_definitions(band_portable PRIVATE SUITE=math_portable)
target_include_directories(band_portable PUBLIC "${templates}")
target_link_libraries(band_portable PUBLIC Aether::runtime m)

add_executable(band_ulp ulp.c ../math/oracle.c)
target_link_libraries(band_ulp PRIVATE band_portable "${MPFR_LIBRARY}")
add_test(NAME band_ulp COMMAND band_ulp)

add_executable(band_by_hand test_by_hand.c)
target_include_directories(band_by_hand PRIVATE "${templates}")
target_link_libraries(band_by_hand PRIVATE Aether::runtime OpenMP::OpenMP_C m)
add_test(NAME band_by_hand COMMAND band_by_hand)

# What follows is built by other compilers, which the sanitizers would not reach.
if(AETHER_SANITIZE)
  return()
endif()

add_test(NAME band_refusals COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_refusals.py" $<TARGET_FILE:aethc>)
set_tests_properties(band_refusals PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

# The arguments after `source` are the command that compiles it.
function(require_same_band_bits name source)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${templates}/*.h" *.h)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${ARGN} -DSUITE=math_tested "-I${templates}" "-I${PROJECT_SOURCE_DIR}/runtime/include"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${name}.o
    DEPENDS ${source} ${headers} VERBATIM)
  add_executable(band_bits_${name} same_bits.c "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  target_link_libraries(band_bits_${name} PRIVATE band_portable)
  add_test(NAME band_bits_${name} COMMAND band_bits_${name})
endfunction()

set(for_AVX2 "${AETHER_clang}" -O2 -ffast-math -fno-finite-math-only -DAETH_MASK_BITS=32)
set(for_AVX512 "${AETHER_gcc}" -O1 -ffast-math)
set(for_EMULATED_AVX512 "${AETHER_clang}" -O0)
foreach(isa IN LISTS tested_isas)
  if(for_${isa})
    string(TOLOWER ${isa} name)
    require_same_band_bits(${name} on_lanes.c ${for_${isa}} ${flags_${isa}} -DAETH_WAYS=2 -fPIC -Wall -Wextra -Werror)
  endif()
endforeach()

if(NOT AETHER_CUDA)
  return()
endif()
find_package(CUDAToolkit 12 REQUIRED)
include(../cuda/Standin.cmake)
require_same_band_bits(standin on_device.cu "${AETHER_SHIM_NVCC}" -std=c++20 -Xcompiler -O1,-fPIC,-fno-exceptions,-fno-threadsafe-statics)
target_sources(band_bits_standin PRIVATE ../math/device.c)
target_include_directories(band_bits_standin SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(band_bits_standin PRIVATE cuda_standin)

add_test(NAME band_ptx COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_ptx.py" $<TARGET_FILE:aethc>
                               "${CUDAToolkit_NVCC_EXECUTABLE}")
