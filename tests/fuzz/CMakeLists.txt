include(../conformance/Replay.cmake)

# Python loads it, so it cannot be sanitized.
add_library(fuzz_library MODULE library.c)
target_compile_options(fuzz_library PRIVATE -O0 -fno-sanitize=all)
target_link_options(fuzz_library PRIVATE -fno-sanitize=all)
target_include_directories(fuzz_library PRIVATE "${PROJECT_SOURCE_DIR}/templates")
target_link_libraries(fuzz_library PRIVATE m)

# Twelve seeds in a row take each theme once.
add_replay_test(fuzz_all_targets fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 24 12 --kernels 1)

# All targets share one body, so the quickest build finds the mistakes that do not involve lanes.
add_replay_test(fuzz_portable fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 0 24)
set_property(TEST fuzz_portable APPEND PROPERTY ENVIRONMENT "TARGETS=portable")
set_property(TEST fuzz_all_targets fuzz_portable APPEND PROPERTY ENVIRONMENT
  "CC=${CMAKE_C_COMPILER} -O0" "LIBRARY=$<TARGET_FILE:fuzz_library>")
