#!/bin/sh
# usage: check_races.sh AETHC CLANG
# Runs the runtime, generated kernels and hand-written kernels under ThreadSanitizer, in ./races.
set -eu
here=$(dirname "$0")
root=$here/../..
mkdir -p races
cd races

"$1" "$here/board.aeth" --emit c -o .
clang=$2
set -- board.c "$here/test_writers.c" "$here"/*_cases.c "$here/rig.c" "$here/terms.c"
for source in "$root"/runtime/*.c; do
    case $source in
    */device_cuda.c) ;;
    *) set -- "$@" "$source" ;;
    esac
done
"$clang" -std=c23 -D_DEFAULT_SOURCE -gline-tables-only -fsanitize=thread -fopenmp \
    -I. -I"$root/templates" -I"$root/runtime/include" "$@" -lm -o test_writers

# Archer tells the sanitizer how OpenMP synchronises.
OMP_TOOL_LIBRARIES="$("$clang" -print-resource-dir)/../../libarcher.so"
export OMP_TOOL_LIBRARIES
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
./test_writers cpu
if ./test_writers race 2>race.txt || ! grep -q "data race" race.txt; then
    echo "ThreadSanitizer missed a deliberate race" >&2
    exit 1
fi
