# Each case configures a project of its own, with Aether inside it.
foreach(case IN ITEMS Ninja Make CheckedIn)
  string(TOLOWER cmake_${case} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_kernels.py" ${case})
  set_tests_properties(${name} PROPERTIES LABELS own_build
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CTEST=${CMAKE_CTEST_COMMAND};AETHER_CUDA=${AETHER_CUDA}")
endforeach()

if(AETHER_INSTALL)
  set(cudart "")
  if(AETHER_CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(cudart "$<TARGET_FILE:CUDA::cudart_static>")
  endif()
  add_test(NAME cmake_install COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_install.py")
  set_tests_properties(cmake_install PROPERTIES LABELS own_build
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CUDART=${cudart}")
endif()

# Keeps the consumer's sources compiling and linted.
add_aether_kernels(consumer_kernels SOURCES consumer/scale.aeth INCLUDE_DIRS consumer/parts)
add_executable(consumer consumer/main.c)
target_link_libraries(consumer PRIVATE consumer_kernels)
add_executable(consumer_by_hand consumer/by_hand.c)
target_link_libraries(consumer_by_hand PRIVATE Aether::templates)
