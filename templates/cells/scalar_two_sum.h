/* two_sum.h's operations on scalars. */
#ifndef AETH_CELLS_SCALAR_TWO_SUM_H
#define AETH_CELLS_SCALAR_TWO_SUM_H

#include "lanes.h"

#ifndef AETH_TWO_SUM_AS
#define AETH_SCALAR_TWO_SUM(T, B) \
    AETH_INLINE T sum_error_##T(T a, T b, T sum) \
    { \
        const T b_part = sub_##T(sum, a); \
        return add_##T(sub_##T(a, sub_##T(sum, b_part)), sub_##T(b, b_part)); \
    } \
    AETH_INLINE T deliver_##T(T value, T residual) \
    { \
        const T total = add_##T(value, residual); \
        return lt_##T(abs_##T(total), __builtin_inff()) ? total : value; \
    }
AETH_EACH_FLOAT(AETH_SCALAR_TWO_SUM)
#endif

#endif
