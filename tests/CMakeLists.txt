# The first python3 on PATH may be a private build that cannot see the system's NumPy.
find_program(AETHER_PATH_PYTHON python3)
foreach(candidate IN ITEMS ${Python3_EXECUTABLE} "${AETHER_PATH_PYTHON}" /usr/bin/python3)
  execute_process(COMMAND "${candidate}" -c "import mpmath, numpy, sys; print(sys.executable)"
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(found)
    set(Python3_EXECUTABLE "${found}" CACHE FILEPATH "A Python that has NumPy and mpmath" FORCE)
    break()
  endif()
endforeach()
if(NOT found)
  message(FATAL_ERROR "The tests need a Python 3 with NumPy and mpmath; name one with -DPython3_EXECUTABLE=...")
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
include(platforms/Isas.cmake)

# Several suites build the same code with both, whichever builds the rest.
find_program(AETHER_gcc gcc REQUIRED)
find_program(AETHER_clang clang-22 REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
