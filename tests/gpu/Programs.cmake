# Programs that are built both for a real GPU and for the stand-in.

set(orbit_ranges pos=3900:4400 vel=0.1:1 bc=0.001:0.002 cr=0.005:0.02)

# Compares the CPU with CUDA for `module`, which is in the library `kernels`.
function(add_compare_program target kernels module)
  add_executable(${target} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare.c")
  target_compile_definitions(${target} PRIVATE MODULE=${module}_module)
  target_link_libraries(${target} PRIVATE ${kernels} m)
endfunction()

# The arguments after `target` are nvcc's command.
function(add_bench_program target)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_custom_command(OUTPUT by_hand.o
    COMMAND ${ARGN} -std=c++20 "-I${Aether_SOURCE_DIR}/runtime/include"
            -Xcompiler -O2,-fPIC,-fno-exceptions,-fno-threadsafe-statics -c "${here}/by_hand.cu" -o by_hand.o
    DEPENDS "${ARGV1}" "${here}/by_hand.cu" "${here}/by_hand.h" VERBATIM)
  add_executable(${target} "${here}/bench.c" "${CMAKE_CURRENT_BINARY_DIR}/by_hand.o")
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE)
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE m)
endfunction()
