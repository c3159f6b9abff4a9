set(model "${PROJECT_SOURCE_DIR}/examples/orbit/orbit.aeth")
find_package(OpenMP REQUIRED COMPONENTS C)

add_aether_kernels(orbit_sweep_kernels SOURCES "${model}")
add_executable(orbit_sweep sweep.c)
target_link_libraries(orbit_sweep PRIVATE orbit_sweep_kernels OpenMP::OpenMP_C m)

# Writes satellites.bin, and in answers.bin the answers that it has checked.
add_test(NAME orbit_reference
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/reference.py" $<TARGET_FILE:orbit_sweep>)
set_tests_properties(orbit_reference PROPERTIES FIXTURES_SETUP orbit_answers)

add_test(NAME orbit_in_band
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/in_band.py" $<TARGET_FILE:aethc> "${model}")
set_tests_properties(orbit_in_band PROPERTIES
  LABELS own_build ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

function(require_same_bits name isa)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED orbit_answers ENVIRONMENT "AETH_ISA=${isa};OMP_WAIT_POLICY=passive")
endfunction()

set(libraries $<TARGET_FILE:aether> ${OpenMP_C_LIBRARIES})
if(AETHER_CUDA)
  find_package(CUDAToolkit REQUIRED)
  list(APPEND libraries $<TARGET_FILE:CUDA::cudart_static> -ldl -lrt)
endif()

# Both extremes meet every compiler and instruction set; the levels between take turns.
set(flags_O0 -O0)
set(flags_O1 -O1 -funsafe-math-optimizations)
set(flags_Os -Os -std=c11 -pedantic)
set(flags_O2 -O2 -ffp-contract=fast)
set(flags_O3 -O3 -ffast-math)
set(flags_Ofast_lto -Ofast -flto -march=native -ffp-contract=fast)
set(needs_clang -fno-finite-math-only -Wno-deprecated)
set(levels_gcc O1 Os O3)
set(levels_clang Os O3 O2)

foreach(upper IN LISTS native_isas)
  string(TOLOWER ${upper} isa)
  require_same_bits(orbit_bits_${isa} ${isa} orbit_sweep check)
  foreach(compiler IN ITEMS gcc clang)
    list(POP_FRONT levels_${compiler} between)
    foreach(level IN ITEMS O0 ${between} Ofast_lto)
      set(name orbit_bits_${isa}_${compiler}_${level})
      require_same_bits(${name} ${isa} sh "${CMAKE_CURRENT_SOURCE_DIR}/build_and_check.sh"
        $<TARGET_FILE:aethc> "${model}" ${name}
        "${AETHER_${compiler}}" ${flags_${level}} ${needs_${compiler}} ${flags_${upper}} -Wall -Wextra -Werror -fopenmp
        "-I${PROJECT_SOURCE_DIR}/runtime/include" "${CMAKE_CURRENT_SOURCE_DIR}/sweep.c" ${libraries} -lm)
      set_tests_properties(${name} PROPERTIES LABELS own_build)
    endforeach()
  endforeach()
endforeach()
