/* Watches the runtime through MPI's profiling interface. */
#ifndef TRAFFIC_H
#define TRAFFIC_H

#include <stdint.h>

typedef struct {
    int64_t messages, bytes, reductions;
} traffic;

extern traffic sent;

/* Makes MPI seem CUDA-aware on the stand-in, whose device memory the host cannot touch. */
extern bool takes_device_memory;
extern int64_t device_messages;

#endif
