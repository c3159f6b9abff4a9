# Shared with tests/gpu. `kernels` is a library of board.aeth. Any further arguments are nvcc's command,
# and let the program run on CUDA.
function(add_writers_program target kernels)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(sources test_writers.c scatter_cases.c append_cases.c rig.c terms.c)
  list(TRANSFORM sources PREPEND "${here}/")
  find_package(OpenMP REQUIRED COMPONENTS C)
  find_package(Threads REQUIRED)
  add_executable(${target} ${sources})
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE)
  target_link_libraries(${target} PRIVATE ${kernels} Aether::templates OpenMP::OpenMP_C Threads::Threads)
  if(NOT ARGN)
    return()
  endif()

  file(GLOB_RECURSE headers "${Aether_SOURCE_DIR}/templates/*.h" "${Aether_SOURCE_DIR}/runtime/include/*.h")
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${ARGN} -std=c++20 "-I${Aether_SOURCE_DIR}/templates" "-I${Aether_SOURCE_DIR}/runtime/include"
            -Xcompiler -O2,-fPIC,-fno-exceptions,-fno-threadsafe-statics -c "${here}/on_device.cu" -o ${target}.o
    DEPENDS "${ARGV2}" "${here}/on_device.cu" "${here}/by_hand.h" ${headers} VERBATIM)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  target_compile_definitions(${target} PRIVATE WITH_DEVICE)
endfunction()
