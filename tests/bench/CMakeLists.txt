# native.py builds these itself, with each peer's own flags. This target keeps them compiling and linted.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
find_package(OpenMP REQUIRED COMPONENTS C)
add_library(bench_sources OBJECT ${sources})
target_link_libraries(bench_sources PRIVATE Aether::runtime OpenMP::OpenMP_C)
# Without those flags, clang cannot honour `omp simd`; nor does it know the pragmas that are for gcc.
target_compile_options(bench_sources PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed -Wno-unknown-pragmas>)
