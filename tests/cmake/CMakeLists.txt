# Each case builds a user's project outside the checkout.
function(add_consumer_tests script)
  foreach(case IN LISTS ARGN)
    string(TOLOWER cmake_${case} name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${case})
    set_tests_properties(${name} PROPERTIES LABELS own_build ENVIRONMENT
      "CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};HAS_CUDA=$<BOOL:${AETHER_CUDA}>;HAS_MPI=$<TARGET_EXISTS:aether_mpi>")
  endforeach()
endfunction()

add_consumer_tests(test_kernels.py Subdirectory WithoutAethc)
add_consumer_tests(test_packages.py Fetched)
if(AETHER_INSTALL)
  add_consumer_tests(test_kernels.py Make Several)
  add_consumer_tests(test_packages.py Installed Packed)
endif()

# Keeps the consumer free of warnings, and gives the linter its flags and headers.
set(headers "${CMAKE_CURRENT_BINARY_DIR}/headers")
file(CONFIGURE OUTPUT scale32.aeth CONTENT "import \"scale.aeth\";\n")
foreach(model IN ITEMS consumer/scale consumer/time consumer/string "${CMAKE_CURRENT_BINARY_DIR}/scale32")
  cmake_path(GET model FILENAME name)
  add_custom_command(OUTPUT "${headers}/${name}.h"
    COMMAND aethc "${model}.aeth" -I consumer -I consumer/parts --emit c -o "${headers}"
    DEPENDS aethc "${model}.aeth" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  list(APPEND generated "${headers}/${name}.h")
endforeach()
add_library(consumer OBJECT consumer/main.c consumer/by_hand.c consumer/several.c ${generated})
target_compile_options(consumer PRIVATE "-iquote${headers}")
target_link_libraries(consumer PRIVATE Aether::templates)
