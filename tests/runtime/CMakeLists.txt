include(Cases.cmake)

add_aether_kernels(lab_kernels SOURCES lab.aeth crowd.aeth)
add_runtime_test_program(test_runtime_cpu lab_kernels test_cpu.c)
add_test(NAME runtime_cpu COMMAND test_runtime_cpu)
add_test(NAME runtime_crowds COMMAND test_runtime_cpu crowds)
add_test(NAME runtime_crowds_one_after_another COMMAND test_runtime_cpu crowds)
set_tests_properties(runtime_cpu runtime_crowds PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
set_tests_properties(runtime_crowds_one_after_another PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1)

foreach(standard IN ITEMS 17 23)
  add_test(NAME runtime_header_as_cxx${standard}
    COMMAND "${CMAKE_C_COMPILER}" -x c++ -std=c++${standard} -pedantic -Wall -Wextra -Werror -fsyntax-only
            "-I${PROJECT_SOURCE_DIR}/runtime/include" "${CMAKE_CURRENT_SOURCE_DIR}/header.cpp")
  set_tests_properties(runtime_header_as_cxx${standard} PROPERTIES LABELS own_build)
endforeach()
