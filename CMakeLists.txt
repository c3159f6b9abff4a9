cmake_minimum_required(VERSION 3.21)
project(Aether VERSION 0.1.0 LANGUAGES C)

option(AETHER_TESTS "Build the tests" OFF)
option(AETHER_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(AETHER_INSTALL "Give cmake --install aethc, the runtime and the headers" ${PROJECT_IS_TOP_LEVEL})
option(AETHER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra>")
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
  add_compile_options("$<$<CONFIG:>:-O2>") # under a parent project that sets no build type
endif()

if(AETHER_SANITIZE)
  # With inlining, clang needs minutes to instrument one vector kernel.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-inline)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()
include(cmake/AetherKernels.cmake)

add_subdirectory(runtime)
add_subdirectory(dsl)
add_subdirectory(gen)
include(cmake/Install.cmake)

# aethc looks for the standard library in the same place here as when it is installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/aether")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/dsl/std" "${PROJECT_BINARY_DIR}/share/aether/std" SYMBOLIC)

if(PROJECT_IS_TOP_LEVEL OR AETHER_TESTS)
  enable_testing()
endif()
if(AETHER_EXAMPLES)
  add_subdirectory(examples)
endif()
if(AETHER_TESTS)
  add_subdirectory(tests)
endif()
