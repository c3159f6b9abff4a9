# For any test folder that runs CUDA code without a GPU. Needs AETHER_CUDA.
#
#   add_standin_kernels(TARGET SOURCES ...)  add_aether_kernels(), with the .cu built by the shim. A program
#                                            that links TARGET gets the stand-in in place of CUDA's runtime.
#   aethc_standin, AETHER_SHIM_NVCC          run the first with $NVCC set to the second for `--target cuda`.
set(AETHER_SHIM_NVCC "${PROJECT_BINARY_DIR}/bin/shim-nvcc")

function(add_standin_kernels target)
  set(CUDAToolkit_NVCC_EXECUTABLE "${AETHER_SHIM_NVCC}")
  set(CMAKE_CUDA_FLAGS "-Wall -Wextra -Werror")
  add_aether_kernels(${target} BACKENDS cpu cuda ${ARGN})
  target_link_libraries(${target} INTERFACE cuda_standin)
  get_target_property(objects ${target} SOURCES)
  list(FILTER objects INCLUDE REGEX "\\.cu\\.o$")
  foreach(object IN LISTS objects)
    add_custom_command(OUTPUT "${object}" APPEND DEPENDS "${AETHER_SHIM_NVCC}")
  endforeach()
endfunction()
