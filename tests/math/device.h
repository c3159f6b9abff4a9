/* The host's side of on_device.cu. */
#ifndef MATH_DEVICE_H
#define MATH_DEVICE_H

#include "suite.h"

/* Starts an array_function on device memory, and returns a cudaError_t. */
typedef int launcher(size_t count, const void *in, void *out, void *stream);

/* Ends the program on failure, or where there is no GPU. */
#ifdef __cplusplus
extern "C"
#endif
    void run_on_device(launcher *launch, size_t scalar_size, size_t count, const void *in, void *out);

#endif
