# Builds a program from the given sources and check.c.
function(add_checked_program target kernels)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  find_package(Threads REQUIRED)
  add_executable(${target} ${ARGN} "${here}/check.c")
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE)
  target_include_directories(${target} PRIVATE "${here}")
  target_link_libraries(${target} PRIVATE ${kernels} Threads::Threads m)
  target_link_options(${target} PRIVATE LINKER:--wrap=calloc,--wrap=posix_memalign,--wrap=free)
endfunction()

# Likewise, with the harness and the cases that hold on every target.
function(add_runtime_test_program target kernels)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB cases CONFIGURE_DEPENDS "${here}/*_cases.c")
  add_checked_program(${target} ${kernels} ${ARGN} "${here}/harness.c" ${cases})
endfunction()
