/* pow(x, y) = exp(y * log(x)). The product can reach 745, so the logarithm needs a dozen extra bits. */
#ifndef AETH_MATH_POW_H
#define AETH_MATH_POW_H

#include "math/exp.h"
#include "math/log.h"
#include "math/outline.h"
#include "math/round.h"
#include "math/sign.h"
#include "math/coefficients/pow.h"

#define AETH_POW(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* A normal x is 2^exponent * (centre + f), with the centre a multiple of 1/8. \
     * log(1 + f / centre) is t + t^3 / 12 + ..., where t = f / (centre + f / 2). */ \
    AETH_INLINE V##_pair log_pair_##V(V x, V bias) \
    { \
        const V rounded = bit_add_##V(x, bit_sub_##V(splat(1.0625F), splat(1))); \
        const V centre = bit_or_##V(bit_and_##V(rounded, bit_sub_##V(splat(1.875F), splat(1))), splat(1)); \
        const V f = sub(mantissa_##V(x, rounded), centre); \
        const V half = mul(f, splat(0.5F)), inverse = div_##V(splat(1), add(centre, half)); \
        const V t = mul(f, inverse), t_low = mul(fnma(t, half, fnma(t, centre, f)), inverse); \
        const V##_pair square = pair_product_##V(t, t), twelfth = pair_product_##V(t, constant(TWELFTH)); \
        /* What remains of the series, over t^2; t_low's share of the cube is t^2 * t_low / 4. */ \
        const V beyond = fma(t_low, splat(0.25F), fma(t, pow_polynomial_##V(square.high), twelfth.low)); \
\
        const V exponent = exponent_field_##V(rounded, bias); \
        const U index = shr_##U(bits_##V(rounded), splat_##U(AETH_FRACTION_BITS_##T - 3)); \
        const V whole = fma(exponent, constant(SHORT_LN2), lookup_##V(pow_logs_##T, index)); \
        const V whole_low = fma(exponent, constant(SHORT_LN2_LOW), lookup_##V(pow_logs_low_##T, index)); \
        const V##_pair linear = pair_sum_##V(whole, t); \
        const V##_pair cubic = pair_fma_##V(square.high, twelfth.high, linear.high); \
        const V lost = \
            fma(square.low, twelfth.high, add(add(linear.low, cubic.low), add(whole_low, t_low))); \
        return pair_sum_##V(cubic.high, fma(square.high, beyond, lost)); \
    } \
    AETH_INLINE V exp_of_product_##V(V y, V##_pair logarithm) \
    { \
        const V##_pair product = pair_product_##V(y, logarithm.high); \
        const boolv in_range = lt_##V(abs_##V(product.high), constant(EXP_LIMIT)); \
        const V low = select_##V(in_range, fma(y, logarithm.low, product.low), splat(0)); \
        const V high = clamp_##V(product.high, constant(EXP_LIMIT)); \
        const V eighths = exp_eighths_##V(high), k = sub(eighths, constant(EIGHTHS)); \
        const V r = add(fnma(k, constant(LN2), high), fnma(k, constant(LN2_LOW), low)); \
        return exp_assemble_##V(eighths, exp_polynomial_##V(r)); \
    } \
    /* C's rules for zeros, negative numbers, infinities and NaN, given |x|^y. */ \
    AETH_INLINE V pow_special_##V(V x, V y, V magnitude) \
    { \
        const V half = mul(y, splat(0.5F)); \
        const boolv whole = eq_##V(trunc_##V(y), y), even = eq_##V(trunc_##V(half), half); \
        const boolv one = or_boolv(eq_##V(y, splat(0)), eq_##V(abs_##V(x), splat(1))); \
        const V unsigned_power = select_##V(one, splat(1), magnitude); \
        const V power = select_##V(and_boolv(whole, not_boolv(even)), times_sign_##V(unsigned_power, x), \
                                   unsigned_power); \
        const boolv needs_whole = and_boolv(lt_##V(x, splat(0)), isfinite_##V(x)); \
        return select_##V(and_boolv(needs_whole, not_boolv(whole)), constant(UNDEFINED), power); \
    } \
    AETH_OUTLINE_2(V, pow, T, x, y) \
    { \
        const boolv unusual_base = outside_##V(x, constant(SMALLEST_NORMAL), constant(INFINITE)); \
        const bool unusual = any_boolv(or_boolv(unusual_base, not_boolv(isfinite_##V(y)))); \
        V normal = x, bias = constant(BIAS); \
        if (AETH_RARELY(unusual)) \
            normal = log_lift_##V(abs_##V(x), &bias); \
        V##_pair logarithm = log_pair_##V(normal, bias); \
        if (AETH_RARELY(unusual)) \
            logarithm.high = log_special_##V(abs_##V(x), logarithm.high); \
        const V magnitude = exp_of_product_##V(y, logarithm); \
        return AETH_RARELY(unusual) ? pow_special_##V(x, y, magnitude) : magnitude; \
    }
AETH_MATH(AETH_POW)

#endif
