add_aether_kernels(orbit_kernels SOURCES orbit.aeth BACKENDS cpu cuda CHECKED_IN generated)

add_executable(orbit main.c)
target_link_libraries(orbit PRIVATE orbit_kernels m)

if(NOT AETHER_SANITIZE) # where it would take minutes
  add_test(NAME orbit_example COMMAND orbit)
  set_tests_properties(orbit_example PROPERTIES PASS_REGULAR_EXPRESSION " 20 +-0\\.912 +-0\\.912\n")
endif()
