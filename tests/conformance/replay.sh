#!/bin/sh
# Builds and replays recorded folders; needs no Python.
#
#   AETHC=... REPLAY=... [RUNNER="mpirun -n 2"] [CC=...] [NVCC=...] [TARGETS="portable avx2 avx512 cuda"] replay.sh FOLDER...
#
# Portable C is always built. Warnings in generated code are errors.
# On a CPU without AVX-512, or with EMULATE=1, that target is emulated.
# shellcheck disable=SC2086  # CC, NVCC, RUNNER and the flag lists hold several words
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
include=$root/runtime/include emulator=$root/tests/platforms/avx512
: "${AETHC:?}" "${REPLAY:?}" "${CC:=cc -O1}" "${NVCC:=nvcc}" "${TARGETS:=portable}"
export OMP_WAIT_POLICY=passive

c="$CC -std=c11 -Wall -Wextra -Werror -fopenmp -fPIC -c"
if [ -z "${EMULATE:-}" ] && grep -qsw avx512vl /proc/cpuinfo; then
    avx512="-mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma"
elif [ "${TARGETS#*avx512}" != "$TARGETS" ]; then
    # Precompiled once for each compiler.
    options="-O0 @$emulator/flags"
    case $CC in *-fmodules*) options="$options -fno-modules -Wno-unused-command-line-argument" ;; esac
    cache=$REPLAY.precompiled/$(echo "$c $options" | cat - "$emulator"/* | cksum | tr ' ' _)
    avx512="$options -include $cache/all.h"
    mkdir -p "$cache"
    {
        flock 9
        if [ ! -e "$cache/all.h.gch" ]; then
            cp "$emulator/emulation.h" "$cache"
            echo '#include "emulation.h"' >"$cache/all.h"
            $c $options -x c-header "$cache/all.h" -o "$cache/all.h.gch"
        fi
    } 9>"$cache/lock"
fi

build_and_replay() (
    cd "$1"
    rm -rf built
    xargs -0 "$AETHC" -o built <arguments
    cd built
    with=
    for target in $TARGETS; do
        case $target in
        avx2) $c -I"$include" -DAETH_VARIANT -mavx2 -mfma ./*.c -o avx2.o ;;
        avx512) $c -I"$include" -DAETH_VARIANT $avx512 ./*.c -o avx512.o ;;
        neon) $c -I"$include" -DAETH_VARIANT ./*.c -o neon.o ;;
        cuda) $NVCC -I"$include" -Xcompiler -fPIC,-Wall,-Wextra,-Werror -c ./*.cu -o cuda.o ;;
        esac
        with="$with -DAETH_WITH_$(echo "$target" | tr '[:lower:]' '[:upper:]')"
    done
    $c -I"$include" -DAETH_PORTABLE $with ./*.c -o portable.o
    case $TARGETS in
    *cuda*) $NVCC -Xcompiler -fopenmp -shared ./*.o -o module.so -lm ;;
    *) $CC -fopenmp -shared ./*.o -o module.so -lm ;;
    esac
    ${RUNNER:-} "$REPLAY" ./module.so "$(sed -n 's/^extern const aeth_module \(.*\);$/\1/p' ./*.h)" ../steps
)

# A function called as a condition would ignore errors, so each folder is a job.
status=0
for folder; do
    build_and_replay "$folder" &
    wait $! || { echo "failed: $folder" && status=1; }
done
exit $status
