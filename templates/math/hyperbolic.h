/* sinh, cosh and tanh, from one exponential in extra precision. */
#ifndef AETH_MATH_HYPERBOLIC_H
#define AETH_MATH_HYPERBOLIC_H

#include "math/expm1.h"
#include "math/outline.h"

/* Below this, sinh and tanh round to their argument, which the pairs no longer resolve. */
#define AETH_LINEAR_BELOW_f64 0x1p-27
#define AETH_LINEAR_BELOW_f32 0x1p-13F

#define AETH_HYPERBOLIC(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* (e^|x| + e^-|x|) / 2, or their difference if `sign` is -0. */ \
    AETH_INLINE V exp_mean_##V(V x, V sign) \
    { \
        const V a = lesser_##V(constant(EXP_LIMIT), abs_##V(x)), eighths = exp_eighths_##V(a); \
        const V##_pair up = pair_tidy_##V(exp_pair_of_float_##V(a, eighths)), down = pair_inverse_##V(up); \
        const V one = exp_scaled_one_##V(eighths), weight = mul(one, bit_xor_##V(one, sign)); \
        const V##_pair sum = pair_fma_##V(weight, down.high, up.high); \
        const V low = add(sum.low, fma(weight, down.low, up.low)); \
        return scale_##V(add(sum.high, low), sub(eighths, splat(1))); \
    } \
    AETH_INLINE V odd_or_linear_##V(V magnitude, V x) \
    { \
        return select_##V(lt_##V(abs_##V(x), constant(LINEAR_BELOW)), x, times_sign_##V(magnitude, x)); \
    } \
    AETH_OUTLINE_1(V, sinh, T, x) \
    { \
        return odd_or_linear_##V(exp_mean_##V(x, splat(-0.0F)), x); \
    } \
    AETH_OUTLINE_1(V, cosh, T, x) \
    { \
        return exp_mean_##V(x, splat(0)); \
    } \
    /* (e^2x - 1) / (e^2x + 1) */ \
    AETH_OUTLINE_1(V, tanh, T, x) \
    { \
        const V twice = lesser_##V(splat(40), abs_##V(add(x, x))), eighths = exp_eighths_##V(twice); \
        const V##_pair power = pair_tidy_##V(exp_pair_of_float_##V(twice, eighths)); \
        const V one = inverse_power_of_two_##V(eighths); \
        V##_pair less = pair_sum_##V(power.high, neg_##V(one)), more = pair_sum_##V(power.high, one); \
        less.low = add(less.low, power.low); \
        more.low = add(more.low, power.low); \
        return odd_or_linear_##V(pair_rounded_##V(pair_quotient_##V(less, more)), x); \
    }
AETH_MATH(AETH_HYPERBOLIC)

#endif
