# The TextMate half needs an engine from PyPI, so .ci/lint runs it.
add_test(NAME editors_vim COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_syntax.py" Vim)
set_tests_properties(editors_vim PROPERTIES LABELS own_build)
