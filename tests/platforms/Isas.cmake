# For tests that run on each instruction set.
#
#   native_isas   those of PORTABLE, AVX2 and AVX512 that this CPU has
#   tested_isas   those, and EMULATED_AVX512 where the CPU has only AVX2
#   flags_<ISA>   the compiler flags for each
include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx2\"); }" CPU_HAS_AVX2)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vl\"); }" CPU_HAS_AVX512)

set(CPU_HAS_PORTABLE ON)
foreach(isa IN ITEMS PORTABLE AVX2 AVX512)
  if(CPU_HAS_${isa})
    list(APPEND native_isas ${isa})
    aether_isa_flags(${isa} flags_${isa})
  endif()
endforeach()

set(tested_isas ${native_isas})
if(CPU_HAS_AVX2 AND NOT CPU_HAS_AVX512)
  list(APPEND tested_isas EMULATED_AVX512)
  set(flags_EMULATED_AVX512
    "@${CMAKE_CURRENT_LIST_DIR}/avx512/flags" "-include${CMAKE_CURRENT_LIST_DIR}/avx512/emulation.h")
endif()
