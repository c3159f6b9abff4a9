# add_replay_test(NAME SCRIPT ARGUMENT...): a Python test that ends in replay.sh.
# A sanitized build checks aethc, the portable code and AVX2, and leaves the other targets to the plain one.
include(${CMAKE_CURRENT_LIST_DIR}/../cuda/Standin.cmake)

function(add_replay_test name script)
  set(targets portable)
  if(CPU_HAS_AVX2)
    string(APPEND targets " avx2")
    if(NOT AETHER_SANITIZE)
      string(APPEND targets " avx512")
    endif()
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    string(APPEND targets " neon")
  endif()
  if(AETHER_CUDA AND NOT AETHER_SANITIZE)
    string(APPEND targets " cuda")
  endif()
  set(flags -O1)
  if(AETHER_SANITIZE)
    string(JOIN " " flags -O0 ${sanitizers})
  endif()
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    "AETHC=$<TARGET_FILE:aethc>" "REPLAY=$<TARGET_FILE:conformance_replay>" "TARGETS=${targets}"
    "CC=${CMAKE_C_COMPILER} ${flags}" "NVCC=${AETHER_SHIM_NVCC}" "SHIM_CC=${CMAKE_C_COMPILER} -O0"
    "PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
endfunction()
