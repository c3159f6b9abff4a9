#ifndef STANDIN_INTERNAL_H
#define STANDIN_INTERNAL_H

#include <stdint.h>

#include <cuda_runtime_api.h>

#include "standin.h"

/* Opens every CUDA function: one runs at a time, and none on a lost device. */
#define API_CALL \
    const int lock __attribute__((cleanup(standin_unlock), unused)) = standin_lock(); \
    if (standin_setting.error) \
    return (cudaError_t)standin_setting.error

int standin_lock(void);
void standin_unlock(const int *lock);

#define MUST(condition, rule) ((condition) ? (void)0 : standin_misuse(rule))

int standin_current_device(void);
int standin_max_pitch(void);

/* Counts a new resource, unless it is this one's turn to fail. */
bool standin_may_allocate(void);

unsigned standin_random(void);

/* Queues a call of `run` with a copy of `data`, or adds it to the graph being captured. */
void standin_enqueue(cudaStream_t stream, void (*run)(const void *data), const void *data, size_t bytes);
void standin_require_no_capture(void);

/* Device memory is accessible only while queued work runs. */
void standin_expose_device_memory(bool exposed);

#endif
