include(CheckLanguage)
if(NOT CMAKE_CROSSCOMPILING)
  check_language(Fortran)
endif()
if(NOT CMAKE_Fortran_COMPILER)
  message(STATUS "Leaving out the Fortran example, since there is no Fortran compiler")
  return()
endif()
enable_language(Fortran)

add_aether_kernels(springs_kernels SOURCES springs.aeth)
add_executable(springs aether.f90 main.f90 exports.c)
target_link_libraries(springs PRIVATE springs_kernels)
# The C compiler links, since the kernels need its OpenMP library.
set_target_properties(springs PROPERTIES LINKER_LANGUAGE C)

add_test(NAME fortran_example COMMAND springs)
