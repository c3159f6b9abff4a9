/* Compensated summation: a value lane, and a residual lane that collects what
 * each addition to the value lane lost.
 *
 * Error: as if summed in twice the precision, then rounded once.
 * Needs: round-to-nearest, subnormals enabled.
 */
#ifndef AETH_TWO_SUM_H
#define AETH_TWO_SUM_H

#include "lanes.h"

/* a - b. Sums keep a CPU's adders busy, so its multipliers take a share. */
#define AETH_DIFFERENCE(T, a, b) sub_##T(a, b)
#if AETH_LANES > 1
#define AETH_DIFFERENCEv(T, a, b) fnma_##T##v(b, splat_##T##v(1), a)
#else
#define AETH_DIFFERENCEv(T, a, b) sub_##T##v(a, b)
#endif

#define AETH_TWO_SUM_AS(T, V) \
    /* Exactly a + b - sum, where sum is the rounded a + b (Knuth). NaN after an overflow. */ \
    AETH_INLINE T##V sum_error_##T##V(T##V a, T##V b, T##V sum) \
    { \
        const T##V b_part = sub_##T##V(sum, a); \
        return add_##T##V(AETH_DIFFERENCE##V(T, a, sub_##T##V(sum, b_part)), \
                          AETH_DIFFERENCE##V(T, b, b_part)); \
    } \
    /* The total. An infinite value has a NaN residual, which must not show. */ \
    AETH_INLINE T##V deliver_##T##V(T##V value, T##V residual) \
    { \
        const T##V total = add_##T##V(value, residual), infinity = AETH_CONSTANT(T, V, __builtin_inff()); \
        return select_##T##V(lt_##T##V(abs_##T##V(total), infinity), total, value); \
    }
#define AETH_TWO_SUM(T, B) AETH_TWO_SUM_AS(T, ) AETH_TWO_SUM_AS(T, v)
AETH_EACH_FLOAT(AETH_TWO_SUM)

#endif
