/* A partial result under a policy, one for each lane. Planes that many samples
 * reach at once get one addition for a whole run of them. */
#ifndef AETH_DRIVERS_PARTIALS_H
#define AETH_DRIVERS_PARTIALS_H

#include "drivers/samples.h"
#include "cells/plain.h"

#define AETH_ALL_LANES (UINT64_MAX >> (64 - AETH_LANES)) /* as lane_bits() gives them */

/* A member that samples add into at any slot. `sink` counts among the kernel's. */
typedef struct {
    aeth_array array;
    aeth_policy policy;
    int width, sink;
} plane;

AETH_INLINE plane plane_of(aeth_array array, aeth_policy policy, int width, int sink)
{
    const plane result = {array, policy, width, sink};
    return result;
}

AETH_INLINE i64v cell_of(i64v slot, int width, int component)
{
    return add_i64v(mul_i64v(slot, splat_i64v(width)), splat_i64v(component));
}

#define AETH_ROUNDING_LOSS(T, B) \
    AETH_DEFINE_3(T##v, loss_##T##v, T##v, sum_error_##T##v(a, b, c)) \
    AETH_DEFINE_1(boolv, is_worth_adding_##T##v, T##v, \
                  and_boolv(lt_##T##v(splat_##T##v(0), abs_##T##v(a)), \
                            lt_##T##v(abs_##T##v(a), splat_##T##v(__builtin_inff()))))
#define AETH_NO_LOSS(T, B) \
    AETH_DEFINE_3(T##v, loss_##T##v, AETH_UNUSED T##v, splat_##T##v(0)) \
    AETH_DEFINE_1(boolv, is_worth_adding_##T##v, AETH_UNUSED T##v, splat_boolv(false))
AETH_EACH_FLOAT(AETH_ROUNDING_LOSS)
AETH_EACH_INTEGER(AETH_NO_LOSS)

#define AETH_PARTIAL(T, B) \
    typedef struct { \
        T##v value, residual; \
    } partial_##T##v; \
    AETH_INLINE partial_##T##v empty_partial_##T##v(aeth_policy policy) \
    { \
        const partial_##T##v empty = {splat_##T##v(cell_neutral_##T(policy)), splat_##T##v(0)}; \
        return empty; \
    } \
    /* Not for the reproducible policies. */ \
    AETH_INLINE void add_to_partial_##T##v(aeth_policy policy, partial_##T##v *into, T##v term, boolv mask) \
    { \
        const T##v old = into->value; \
        term = select_##T##v(mask, term, splat_##T##v(cell_neutral_##T(policy))); \
        into->value = cell_combine_##T##v(policy, old, term); \
        if (policy == AETH_COMPENSATED) \
            into->residual = add_##T##v(into->residual, loss_##T##v(old, term, into->value)); \
    }
AETH_EACH_NUMBER(AETH_PARTIAL)

#endif
