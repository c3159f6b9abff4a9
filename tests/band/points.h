/* The math library's test arguments, brought into a band's range. */
#ifndef BAND_POINTS_H
#define BAND_POINTS_H

#include "../math/inputs.h"

typedef struct {
    batch doubles;
    uint64_t in[3][BATCH], out[BATCH];
} band_batch;

/* Fills points->doubles.in. */
void fill_band_batch(band_batch *points, const math_function *function, int64_t number);

/* From doubles to cells, through the function, and back. */
void evaluate_band_batch(band_batch *points, const math_function *function);

#endif
