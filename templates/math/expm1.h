/* expm1, and the exponential in extra precision that it shares with other functions. */
#ifndef AETH_MATH_EXPM1_H
#define AETH_MATH_EXPM1_H

#include "math/exp.h"
#include "math/pair.h"
#include "math/coefficients/expm1.h"
#include "two_sum.h"

#define AETH_EXPM1(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* e^(x + x_low) / 2^floor(k), where eighths = exp_eighths(x). The low part reaches 1/1000. */ \
    AETH_INLINE V##_pair exp_pair_##V(V x, V x_low, V eighths) \
    { \
        const V k = sub(eighths, constant(EIGHTHS)), r = fnma(k, constant(LN2), x); \
        const V power = lookup_##V(expm1_powers_##T, bits_##V(eighths)); \
        const V power_error = lookup_##V(expm1_power_errors_##T, bits_##V(eighths)); \
        const V r_low = fnma(k, constant(LN2_LOW), add(power_error, x_low)); \
        const V##_pair linear = pair_fma_##V(power, r, power); \
        const V low = fma(mul(mul(r, r), power), expm1_polynomial_##V(r), linear.low); \
        return pair_##V(linear.high, fma(r_low, add(linear.high, low), low)); \
    } \
    /* Adding -0 changes nothing, so the compiler drops the addition. */ \
    AETH_DEFINE_2(V##_pair, exp_pair_of_float_##V, V, exp_pair_##V(a, splat(-0.0F), b)) \
    /* 2^-floor(k), or something as negligible. */ \
    AETH_DEFINE_1(V, exp_scaled_one_##V, V, \
                  inverse_power_of_two_##V(lesser_##V(a, splat(AETH_EIGHTHS_##T + 62)))) \
    AETH_INLINE V expm1_##V(V unbounded) \
    { \
        const V x = greater_##V(splat(-40), lesser_##V(constant(EXP_LIMIT), unbounded)); \
        const V eighths = exp_eighths_##V(x), minus_one = neg_##V(exp_scaled_one_##V(eighths)); \
        const V##_pair power = exp_pair_of_float_##V(x, eighths); \
        const V high = add(power.high, minus_one); \
        const V low = add(power.low, sum_error_##V(power.high, minus_one, high)); \
        return bit_or_##V(scale_##V(add(high, low), eighths), sign_bit_##V(x)); \
    }
AETH_MATH(AETH_EXPM1)

#endif
