# An interpreter cannot load a sanitized runtime, hence the label.
foreach(name IN ITEMS model package)
  add_test(NAME python_${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set(environment "AETHC=$<TARGET_FILE:aethc>" "PYTHONPATH=${PROJECT_SOURCE_DIR}/runtime/python"
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache" "CC='${CMAKE_C_COMPILER}' -O0" AETH_ISA=portable)
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT "${environment}" LABELS own_build)
endforeach()
