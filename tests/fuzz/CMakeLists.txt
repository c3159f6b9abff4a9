include(../conformance/Replay.cmake)
add_replay_test(fuzz_all_targets fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 14 7 --kernels 3)

# All targets share one body, so the quickest build finds the mistakes that do not involve lanes.
add_replay_test(fuzz_portable fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 0 14 --kernels 4)
set_property(TEST fuzz_portable APPEND PROPERTY ENVIRONMENT "TARGETS=portable" "CC=${CMAKE_C_COMPILER} -O0")
