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
#if AETH_LANES > 1
#define AETH_DIFFERENCE(T, a, b) fnma_##T##v(b, splat_##T##v(1), a)
#else
#define AETH_DIFFERENCE(T, a, b) sub_##T##v(a, b)
#endif

#define AETH_TWO_SUM(T, B) \
    /* Exactly a + b - sum, where sum is the rounded a + b (Knuth). NaN after an overflow. */ \
    AETH_INLINE T##v sum_error_##T##v(T##v a, T##v b, T##v sum) \
    { \
        const T##v b_part = sub_##T##v(sum, a); \
        return add_##T##v(AETH_DIFFERENCE(T, a, sub_##T##v(sum, b_part)), AETH_DIFFERENCE(T, b, b_part)); \
    } \
    /* The total. An infinite value has a NaN residual, which must not show. */ \
    AETH_INLINE T##v deliver_##T##v(T##v value, T##v residual) \
    { \
        const T##v total = add_##T##v(value, residual); \
        return select_##T##v(lt_##T##v(abs_##T##v(total), splat_##T##v(__builtin_inff())), total, value); \
    }
AETH_EACH_FLOAT(AETH_TWO_SUM)

#endif
