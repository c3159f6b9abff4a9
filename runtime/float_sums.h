/* Merges and delivers `atomic` and `compensated` planes of f32 or f64 in SIMD lanes. */
#ifndef AETH_FLOAT_SUMS_H
#define AETH_FLOAT_SUMS_H

#include "cells.h"

static inline bool aeth_is_float_sum(const aeth_plane *plane)
{
    return (plane->policy == AETH_ATOMIC || plane->policy == AETH_COMPENSATED) &&
           (plane->scalar == AETH_F64 || plane->scalar == AETH_F32);
}

/* As in cells.h, but they need the default floating-point environment. */
void aeth_deliver_float_sums(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end);
void aeth_merge_float_sums(const aeth_plane *plane, const void *cells, int64_t begin, int64_t end);

#endif
