/* The orbit model as one would write it directly in CUDA, for comparison. */
#ifndef GPU_BY_HAND_H
#define GPU_BY_HAND_H

#include <aether/module.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    aeth_array pos, vel, bc, cr, total, acc; /* acc: three values, then three residuals */
    int64_t count;
    double dt;
    int steps;
} hand_orbit;

/* Each returns a cudaError_t. */
int hand_evaluate(hand_orbit orbit, void *stream);
int hand_add_six_terms(hand_orbit orbit, void *stream); /* six kernels of compensated atomic additions */
int hand_propagate(hand_orbit orbit, void *stream);

#ifdef __cplusplus
}
#endif

#endif
