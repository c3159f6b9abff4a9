/* Delivers a reproducible plane of f32 or f64 in SIMD lanes, with the bits of binned_total(). */
#ifndef AETH_BINNED_TOTALS_H
#define AETH_BINNED_TOTALS_H

#include "cells.h"

enum { AETH_BINNED_BATCH = 64 }; /* slots */

/* Stops at a batch that holds something rare: a sum that is not finite, out of headroom, or near either end
 * of the doubles. Returns that batch's first slot, or else `end`. Needs the default rounding mode. */
int64_t aeth_deliver_binned(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end);

#endif
