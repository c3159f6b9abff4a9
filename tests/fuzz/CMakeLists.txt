include(../conformance/Replay.cmake)
add_replay_test(fuzz fuzz.py "${CMAKE_CURRENT_BINARY_DIR}/failed" 0 6)
