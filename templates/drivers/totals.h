/* Global planes. Each thread keeps partial results in its lanes, and scatters
 * them once, at the end of its work. Follows a target's scatter template, which has that last step. */
#ifndef AETH_DRIVERS_TOTALS_H
#define AETH_DRIVERS_TOTALS_H

#include "drivers/partials.h"

/* Whichever operand is the larger, taking it from the sum is exact. This is known sooner than the error. */
AETH_DEFINE_3(boolv, is_exact_sum_f64v, f64v,
              and_boolv(eq_f64v(sub_f64v(c, a), b), eq_f64v(sub_f64v(c, b), a)))

/* Stays exact: value + residual hold about 106 bits, and whatever does not fit
 * goes to the plane at once. That is rare unless magnitudes differ wildly. */
#define AETH_ADD_EXACTLY(V, add, sum_error) \
    AETH_INLINE void add_exactly_##V(plane to, int component, partial_##V *total, V term, boolv mask, \
                                     lanes i) \
    { \
        term = select_##V(mask, term, splat_##V(0)); \
        V value = add(total->value, term); \
        const V carried = sum_error(total->value, term, value); \
        V residual = add(total->residual, carried); \
        const boolv fits = is_exact_sum_##V(total->residual, carried, residual); \
        if (AETH_RARELY(lane_bits(fits) != AETH_ALL_LANES)) { \
            /* After an overflow or with a non-finite term, `lost` is NaN and the term goes whole. */ \
            const V lost = sum_error(total->residual, carried, residual); \
            const boolv is_kept = or_boolv(fits, eq_##V(lost, lost)); \
            scatter_slowly_##V(to, splat_i64v(component), select_##V(is_kept, lost, term), not_boolv(fits), \
                               i); \
            value = select_##V(is_kept, value, total->value); \
            residual = select_##V(is_kept, residual, total->residual); \
        } \
        total->value = value; \
        total->residual = residual; \
    }
AETH_ADD_EXACTLY(f64v, add_f64v, sum_error_f64v)

/* Reproducible f32 terms arrive as f64. */
#define AETH_EXACT_f64 add_exactly_f64v
#define AETH_EXACT_f32(...) (void)0
#define AETH_EXACT_i64 AETH_EXACT_f32
#define AETH_EXACT_u64 AETH_EXACT_f32
#define AETH_EXACT_i32 AETH_EXACT_f32
#define AETH_EXACT_u32 AETH_EXACT_f32

#define AETH_TOTAL(T, B) \
    AETH_INLINE void add_to_total_##T##v(plane to, AETH_UNUSED int component, partial_##T##v *total, \
                                         T##v term, boolv mask, lanes i) \
    { \
        if (i.counting) \
            return; \
        if (to.policy == AETH_EXACT) \
            AETH_EXACT_##T(to, component, total, term, mask, i); \
        else \
            add_to_partial_##T##v(to.policy, total, term, mask); \
    } \
    AETH_INLINE void merge_totals_##T##v(plane to, int component, partial_##T##v *total, \
                                         partial_##T##v other, boolv mask, lanes i) \
    { \
        add_to_total_##T##v(to, component, total, other.value, mask, i); \
        if (AETH_POLICY_WORDS(to.policy) > 1) \
            add_to_total_##T##v(to, component, total, other.residual, \
                                and_boolv(mask, is_worth_adding_##T##v(other.residual)), i); \
    } \
    AETH_FINISH_TOTAL(T)
AETH_EACH_NUMBER(AETH_TOTAL)

#endif
