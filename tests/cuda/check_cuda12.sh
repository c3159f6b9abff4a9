#!/bin/sh
# Compiles everything that calls CUDA against version 12's headers, which it fetches into build-cuda12/.
set -eu
cd "$(dirname "$0")/../.."
. cmake/install.sh
need_python build-cuda12 nvidia-cuda-runtime-cu12==12.1.105 nvidia-cuda-nvcc-cu12==12.1.105
headers=$(echo build-cuda12/lib/python3*/site-packages/nvidia)
grep -q 'define CUDART_VERSION  *12' "$headers/cuda_runtime/include/cuda_runtime_api.h"
cc -std=c23 -D_DEFAULT_SOURCE -Wall -Wextra -Werror -fsyntax-only -Iruntime/include \
    -isystem "$headers/cuda_runtime/include" -isystem "$headers/cuda_nvcc/include" \
    runtime/device_cuda.c tests/cuda/standin/*.c
