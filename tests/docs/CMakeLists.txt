if(NOT AETHER_INSTALL)
  return()
endif()
set(check Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_page.py" "${PROJECT_BINARY_DIR}")

file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/examples/*/README.md")
foreach(page IN LISTS pages)
  string(REGEX REPLACE "^docs/|\\.md$" "" name "${page}")
  string(MAKE_C_IDENTIFIER "docs_${name}" name)
  add_test(NAME ${name} COMMAND ${check} "${PROJECT_SOURCE_DIR}/${page}")
  set_tests_properties(${name} PROPERTIES LABELS own_build)
endforeach()

add_test(NAME docs_can_fail COMMAND ${check} "${CMAKE_CURRENT_SOURCE_DIR}/wrong.md")
set_tests_properties(docs_can_fail PROPERTIES LABELS own_build
  PASS_REGULAR_EXPRESSION "md:3: .*md:6: .*md:9: .*md:12: .*md:15: .*md:18: .*md:21: .*md:27: ")
