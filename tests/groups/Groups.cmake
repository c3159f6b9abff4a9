# Shared with tests/gpu. The arguments after `target` are nvcc's command.
function(add_device_groups_program target)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB headers "${Aether_SOURCE_DIR}/templates/group/*.h" "${here}/*.h")
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${ARGN} -std=c++20 "-I${Aether_SOURCE_DIR}/templates"
            -Xcompiler -O2,-fPIC,-fno-exceptions,-fno-threadsafe-statics -c "${here}/on_device.cu" -o ${target}.o
    DEPENDS "${ARGV1}" "${here}/on_device.cu" ${headers} VERBATIM)
  add_executable(${target} "${here}/test_groups.c" "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  target_compile_definitions(${target} PRIVATE WITH_DEVICE _DEFAULT_SOURCE)
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endfunction()
