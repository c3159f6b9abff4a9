file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "language_\\1" name "${script}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    "AETHC=$<TARGET_FILE:aethc>" "CMAKE=${CMAKE_COMMAND}" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli")
endforeach()
set_tests_properties(language_generated PROPERTIES LABELS own_build)
