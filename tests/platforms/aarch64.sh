# shellcheck shell=sh
# Sourced at the top of the tree, with AETHC set: makes tests/conformance/replay.sh use an emulated AArch64 CPU.
cmake -GNinja -S tests/platforms/cross -B build-aarch64 --toolchain "$PWD/tests/platforms/aarch64.cmake" \
    -DAETHER_AETHC="$AETHC" >/dev/null
cmake --build build-aarch64 --target replay
export RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" REPLAY="$PWD/build-aarch64/replay" TARGETS="portable neon"
