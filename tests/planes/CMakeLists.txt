include(Writers.cmake)
find_library(MPFR_LIBRARY mpfr REQUIRED)
set(includes "${PROJECT_SOURCE_DIR}/templates" "${PROJECT_SOURCE_DIR}/runtime/include")

# More threads than cores must sleep while they wait.
function(add_planes_test name)
  add_test(NAME planes_${name} COMMAND ${ARGN})
  set_property(TEST planes_${name} PROPERTY ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

add_library(sum_oracle STATIC oracle.c terms.c)
target_include_directories(sum_oracle PUBLIC ${includes})
target_link_libraries(sum_oracle PUBLIC "${MPFR_LIBRARY}" m)

add_executable(test_interruptions test_interruptions.c)
target_link_libraries(test_interruptions PRIVATE sum_oracle)
add_planes_test(interruptions test_interruptions)

add_library(cell_checks OBJECT test_cells.c)
target_link_libraries(cell_checks PUBLIC sum_oracle)
add_executable(test_cells reduce.c)
target_link_libraries(test_cells PRIVATE cell_checks)
add_planes_test(cells test_cells)

add_executable(test_delivery test_delivery.c)
target_include_directories(test_delivery PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(test_delivery PRIVATE sum_oracle Aether::runtime)
add_planes_test(delivery test_delivery)

add_aether_kernels(board_kernels SOURCES board.aeth)
add_writers_program(test_writers board_kernels)
foreach(group IN ITEMS cpu api memory)
  add_planes_test(${group} test_writers ${group})
endforeach()

# The stand-in is too slow under the sanitizers, and they would not reach the other compilers' builds.
if(AETHER_SANITIZE)
  return()
endif()

if(AETHER_CUDA)
  include(../cuda/Standin.cmake)
  add_standin_kernels(board_standin_kernels SOURCES board.aeth)
  add_writers_program(test_writers_standin board_standin_kernels "${AETHER_SHIM_NVCC}" -Wall -Wextra -Werror)
  add_planes_test(standin test_writers_standin cuda)
endif()

add_planes_test(races "${CMAKE_CURRENT_SOURCE_DIR}/check_races.sh" $<TARGET_FILE:aethc> "${AETHER_clang}")

# The arguments after `name` are the command that compiles the cells.
function(check_cells_built_by name)
  list(TRANSFORM includes PREPEND -I)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${ARGN} -Wall -Wextra -Werror -fPIC ${includes} -MD -MF ${name}.d
            -c "${CMAKE_CURRENT_SOURCE_DIR}/reduce.c" -o ${name}.o
    DEPENDS reduce.c DEPFILE ${name}.d VERBATIM)
  add_executable(test_cells_${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  target_link_libraries(test_cells_${name} PRIVATE cell_checks)
  add_planes_test(cells_${name} test_cells_${name})
endfunction()
check_cells_built_by(gcc_fast_math "${AETHER_gcc}" -O2 -ffast-math -march=native)
check_cells_built_by(clang_fast_math "${AETHER_clang}" -O3 -ffast-math -fno-finite-math-only ${flags_AVX2})

set(lesser_isas ${native_isas})
list(POP_BACK lesser_isas)
list(TRANSFORM lesser_isas TOLOWER)
foreach(isa IN LISTS lesser_isas)
  add_planes_test(cpu_${isa} test_writers cpu)
  set_property(TEST planes_cpu_${isa} APPEND PROPERTY ENVIRONMENT AETH_ISA=${isa})
endforeach()
