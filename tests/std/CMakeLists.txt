foreach(isa IN LISTS tested_isas)
  string(TOLOWER std_philox_${isa} name)
  add_executable(${name} test_philox.c)
  target_compile_options(${name} PRIVATE ${flags_${isa}})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/templates")
  target_link_libraries(${name} PRIVATE m)
  add_test(NAME ${name} COMMAND ${name})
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
