/* Devices, errors and the controls. */
#include "internal.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEVICE_COUNT = 2 };

standin_settings standin_setting = {.schedule = 1};
standin_counts standin_count;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int current_device;

int standin_lock(void)
{
    return pthread_mutex_lock(&mutex);
}

void standin_unlock(const int *lock)
{
    (void)lock;
    pthread_mutex_unlock(&mutex);
}

int standin_current_device(void)
{
    return current_device;
}

void standin_misuse(const char *rule)
{
    (void)fprintf(stderr, "CUDA stand-in: %s\n", rule);
    abort();
}

bool standin_may_allocate(void)
{
    standin_require_no_capture();
    if (standin_setting.allocation_fails && standin_setting.allocation_fails())
        return false;
    standin_count.allocations++;
    standin_count.live++;
    return true;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    API_CALL;
    *count = DEVICE_COUNT;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    API_CALL;
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    API_CALL;
    if (device < 0 || device >= DEVICE_COUNT)
        return cudaErrorInvalidDevice;
    current_device = device;
    return cudaSuccess;
}

int standin_max_pitch(void)
{
    return standin_setting.max_pitch ? standin_setting.max_pitch : INT_MAX;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    API_CALL;
    MUST(device >= 0 && device < DEVICE_COUNT, "no such device");
    switch (attr) {
    case cudaDevAttrMemoryPoolsSupported: *value = 1; break;
    case cudaDevAttrConcurrentManagedAccess: *value = !standin_setting.no_concurrent_managed_access; break;
    case cudaDevAttrMaxPitch: *value = standin_max_pitch(); break;
    default: standin_misuse("this attribute is not modelled");
    }
    return cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    API_CALL;
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "stand-in failure";
}
