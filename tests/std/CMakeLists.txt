include(CheckCSourceRuns)

set(STD_CPU_HAS_PORTABLE ON)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx2\"); }" STD_CPU_HAS_AVX2)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vl\"); }" STD_CPU_HAS_AVX512)
foreach(isa IN ITEMS PORTABLE AVX2 AVX512)
  if(STD_CPU_HAS_${isa})
    string(TOLOWER std_philox_${isa} name)
    aether_isa_flags(${isa} flags)
    add_executable(${name} test_philox.c)
    target_compile_options(${name} PRIVATE ${flags})
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/templates")
    target_link_libraries(${name} PRIVATE m)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()

# Every target gives the same bits, so these take the quickest build.
set(environment "AETHC=$<TARGET_FILE:aethc>" "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
set(precisions f64 f32 band)
if(AETHER_SANITIZE)
  set(precisions f64)
endif()
foreach(real IN LISTS precisions)
  add_test(NAME std_library_${real} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND Python3::Interpreter -B -m unittest test_astro test_harmonics test_pair test_quaternion test_random)
  set_property(TEST std_library_${real} PROPERTY ENVIRONMENT ${environment} REAL=${real} AETH_ISA=portable "CC=cc -O0")
endforeach()

add_test(NAME std_examples WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
         COMMAND Python3::Interpreter -B -m unittest test_examples)
set_property(TEST std_examples PROPERTY ENVIRONMENT ${environment} AETH_ISA=portable "CC=cc -O1")
