# Shared with tests/gpu. Targets made here compare one build of the library with the portable one.
set(math_folder "${CMAKE_CURRENT_LIST_DIR}")
set(math_templates "${Aether_SOURCE_DIR}/templates")

if(NOT TARGET math_comparison)
  add_library(math_comparison STATIC "${math_folder}/same_bits.c" "${math_folder}/inputs.c" "${math_folder}/on_host.c")
  target_compile_definitions(math_comparison PRIVATE SUITE=math_portable)
  target_include_directories(math_comparison PRIVATE "${math_templates}")
  target_link_libraries(math_comparison PUBLIC m)
endif()

# The arguments after `source` are the command that compiles it.
function(add_same_bits_program target source)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${math_templates}/*.h" "${math_folder}/*.h")
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${ARGN} -DSUITE=math_tested "-I${math_templates}" -c "${math_folder}/${source}" -o ${target}.o
    DEPENDS "${math_folder}/${source}" ${headers} VERBATIM)
  add_executable(${target} "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE math_comparison)
endfunction()

# The arguments after `source` are nvcc's command.
function(add_same_bits_cuda_program target source)
  add_same_bits_program(${target} ${source} ${ARGN} -std=c++20 -Xcompiler -O2,-fPIC,-fno-exceptions,-fno-threadsafe-statics)
  target_sources(${target} PRIVATE "${math_folder}/device.c")
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE Aether::runtime)
endfunction()
