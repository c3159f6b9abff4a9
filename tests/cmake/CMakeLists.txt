# Each case configures a project of its own, with Aether inside it.
foreach(case IN ITEMS Ninja Make CheckedIn)
  string(TOLOWER cmake_${case} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_kernels.py" ${case})
  set_tests_properties(${name} PROPERTIES LABELS own_build
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CTEST=${CMAKE_CTEST_COMMAND};AETHER_CUDA=${AETHER_CUDA}")
endforeach()

# Keeps the consumer's source compiling and linted.
add_aether_kernels(consumer_kernels SOURCES consumer/scale.aeth INCLUDE_DIRS consumer/parts)
add_executable(consumer consumer/main.c)
target_link_libraries(consumer PRIVATE consumer_kernels)
