include(../runtime/Cases.cmake)

add_aether_kernels(hosted_kernels SOURCES hosted.aeth)
add_checked_program(test_hosts hosted_kernels test_hosts.c)
target_compile_definitions(test_hosts PRIVATE _GNU_SOURCE)
target_link_libraries(test_hosts PRIVATE OpenMP::OpenMP_C)
add_test(NAME hosts COMMAND test_hosts)
add_test(NAME hosts_with_huge_counts COMMAND test_hosts huge)
set_tests_properties(hosts_with_huge_counts PROPERTIES LABELS own_build)
