/* Compensated summation: a value lane, and a residual lane that collects what
 * each addition to the value lane lost.
 *
 * Error: as if summed in twice the precision, then rounded once.
 * Needs: round-to-nearest, subnormals enabled.
 */
#ifndef AETH_TWO_SUM_H
#define AETH_TWO_SUM_H

#include "lanes.h"

/* Exactly a + b - sum, where sum is the rounded a + b (Knuth). NaN after an overflow. `sub` and `difference`
 * both subtract, so that they can use different units. */
#define AETH_SUM_ERROR(add, sub, difference, a, b, sum) \
    add(difference(a, sub(sum, sub(sum, a))), difference(b, sub(sum, a)))

/* Sums keep a CPU's adders busy, so its multipliers take a share. */
#if AETH_LANES > 1
#define AETH_DIFFERENCE(T, V) fnma_##T##V(b, AETH_CONSTANT(T, V, 1), a)
#else
#define AETH_DIFFERENCE(T, V) sub_##T##V(a, b)
#endif

#define AETH_TWO_SUM_AS(T, V) \
    AETH_DEFINE_2(T##V, difference_##T##V, T##V, AETH_DIFFERENCE(T, V)) \
    AETH_DEFINE_3(T##V, sum_error_##T##V, T##V, \
                  AETH_SUM_ERROR(add_##T##V, sub_##T##V, difference_##T##V, a, b, c)) \
    /* The total. An infinite value has a NaN residual, which must not show. */ \
    AETH_INLINE T##V deliver_##T##V(T##V value, T##V residual) \
    { \
        const T##V total = add_##T##V(value, residual), infinity = AETH_CONSTANT(T, V, __builtin_inff()); \
        return select_##T##V(lt_##T##V(abs_##T##V(total), infinity), total, value); \
    }
#define AETH_TWO_SUM(T, B) AETH_TWO_SUM_AS(T, ) AETH_TWO_SUM_AS(T, v)
AETH_EACH_FLOAT(AETH_TWO_SUM)

#endif
