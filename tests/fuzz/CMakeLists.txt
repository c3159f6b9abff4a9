include(../conformance/Replay.cmake)

# Seven seeds in a row take each theme once.
add_replay_test(fuzz_all_targets fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 21 7 --kernels 2)

# All targets share one body, so the quickest build finds the mistakes that do not involve lanes.
add_replay_test(fuzz_portable fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 0 14 --kernels 4)
set_property(TEST fuzz_portable APPEND PROPERTY ENVIRONMENT "TARGETS=portable")
set_property(TEST fuzz_all_targets fuzz_portable APPEND PROPERTY ENVIRONMENT "CC=${CMAKE_C_COMPILER} -O0")
