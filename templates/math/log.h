/* log, log2, log10 and log1p.
 *
 * The argument is 2^exponent * (1 + f). Then log(1 + f) is 2 atanh(s) for s = f / (2 + f),
 * and the division's exact residual corrects s. 1 + f starts at sqrt(1/2), which keeps
 * |log2(1 + f)| below 1/2. For log1p it starts at 3/4, which keeps f exact.
 */
#ifndef AETH_MATH_LOG_H
#define AETH_MATH_LOG_H

#include "math/pair.h"
#include "math/coefficients/log.h"

#define AETH_LOG(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* The logarithm is exponent * log(2) + 2 * s + tail. */ \
    typedef struct { \
        V exponent, s, tail; \
    } V##_log; \
    AETH_INLINE V##_log log_series_##V(V exponent, V f) \
    { \
        const V s = div_##V(f, add(f, splat(2))), square = mul(s, s); \
        const V residual = fnma(s, f, fnma(s, splat(2), f)); \
        const V##_log parts = {exponent, s, \
                               fma(s, fms(log_polynomial_##V(square), square, residual), residual)}; \
        return parts; \
    } \
    /* Moves `lowest` to 1, so that the exponent field holds the exponent wanted. */ \
    AETH_INLINE V log_centred_##V(V x, T lowest) \
    { \
        return bit_add_##V(x, bit_sub_##V(splat(1), splat(lowest))); \
    } \
    /* Lifts subnormals, and raises the bias to match. */ \
    AETH_INLINE V log_lift_##V(V x, V bias[1]) \
    { \
        const boolv tiny = lt_##V(x, constant(SMALLEST_NORMAL)); \
        *bias = select_##V(tiny, splat(AETH_BIAS_##T + 64), splat(AETH_BIAS_##T)); \
        return select_##V(tiny, mul(x, splat(0x1p64F)), x); \
    } \
    /* `ordinary` where x is positive and finite; elsewhere what C gives in every base. */ \
    AETH_INLINE V log_special_##V(V x, V ordinary) \
    { \
        const V at_most_zero = \
            select_##V(eq_##V(x, splat(0)), neg_##V(constant(INFINITE)), constant(UNDEFINED)); \
        const V positive = select_##V(lt_##V(x, constant(INFINITE)), ordinary, x); \
        return select_##V(le_##V(x, splat(0)), at_most_zero, positive); \
    } \
    AETH_INLINE V log_natural_##V(V##_log parts) \
    { \
        const V##_pair sum = pair_fma_##V(parts.s, splat(2), mul(parts.exponent, constant(SHORT_LN2))); \
        return add(sum.high, add(sum.low, fma(parts.exponent, constant(SHORT_LN2_LOW), parts.tail))); \
    } \
    /* whole + log(1 + f) * unit, where `whole` is the exponent's share. */ \
    AETH_INLINE V log_rebased_##V(V##_log parts, V##_pair whole, V unit, V unit_low) \
    { \
        const V##_pair sum = pair_fma_##V(parts.s, add(unit, unit), whole.high); \
        return add(sum.high, \
                   fma(parts.tail, unit, fma(parts.s, add(unit_low, unit_low), add(sum.low, whole.low)))); \
    } \
    AETH_INLINE V log_binary_##V(V##_log parts) \
    { \
        return log_rebased_##V(parts, pair_##V(parts.exponent, splat(-0.0F)), constant(BITS_PER_NAT), \
                               constant(BITS_PER_NAT_LOW)); \
    } \
    AETH_INLINE V log_decimal_##V(V##_log parts) \
    { \
        const V##_pair whole = pair_##V(mul(parts.exponent, constant(SHORT_LOG10_2)), \
                                        mul(parts.exponent, constant(SHORT_LOG10_2_LOW))); \
        return log_rebased_##V(parts, whole, constant(DIGITS_PER_NAT), constant(DIGITS_PER_NAT_LOW)); \
    } \
    AETH_LOG_IN_BASE(log, log_natural, T, V, constant) \
    AETH_LOG_IN_BASE(log2, log_binary, T, V, constant) \
    AETH_LOG_IN_BASE(log10, log_decimal, T, V, constant) \
    /* log(2^doublings * (1 + x + x_low)). With `has_low` false, x_low costs nothing. */ \
    AETH_INLINE V log1p_extended_##V(V x, V doublings, bool has_low, V x_low) \
    { \
        const V sum = add(x, splat(1)); \
        const bool unusual = any_boolv(outside_##V(sum, constant(SMALLEST_NORMAL), constant(LOG1P_HUGE))); \
        V centred = log_centred_##V(sum, 0.75F), bias = sub(splat(AETH_BIAS_##T), doublings); \
        if (AETH_RARELY(unusual)) { /* keeps `shrink` normal */ \
            const boolv huge = le_##V(constant(LOG1P_HUGE), sum); \
            x = select_##V(huge, mul(x, splat(0.125F)), x); \
            centred = select_##V(huge, log_centred_##V(x, 0.75F), centred); \
            bias = select_##V(huge, sub(bias, splat(3)), bias); \
        } \
        const V shrink = inverse_binade_##V(centred); \
        V##_log parts = \
            log_series_##V(exponent_field_##V(centred, bias), fma(x, shrink, sub(shrink, splat(1)))); \
        if (has_low) { /* 1 / (1 + f) is close to 1 - 2s + 2s^2 */ \
            const V slope = fma(fms(parts.s, parts.s, parts.s), splat(2), splat(1)); \
            parts.tail = fma(mul(x_low, shrink), slope, parts.tail); \
        } \
        const V result = log_natural_##V(parts); \
        return AETH_RARELY(unusual) ? log_special_##V(sum, result) : result; \
    } \
    AETH_DEFINE_1(V, log1p_##V, V, bit_or_##V(log1p_extended_##V(a, splat(0), false, a), sign_bit_##V(a)))

#define AETH_LOG_IN_BASE(name, assemble, T, V, constant) \
    AETH_INLINE V name##_##V(V x) \
    { \
        const bool unusual = any_boolv(outside_##V(x, constant(SMALLEST_NORMAL), constant(INFINITE))); \
        V normal = x, bias = constant(BIAS); \
        if (AETH_RARELY(unusual)) \
            normal = log_lift_##V(x, &bias); \
        const V centred = log_centred_##V(normal, 0.7071F); \
        const V f = sub_##V(mantissa_##V(normal, centred), splat_##V(1)); \
        const V result = assemble##_##V(log_series_##V(exponent_field_##V(centred, bias), f)); \
        return AETH_RARELY(unusual) ? log_special_##V(x, result) : result; \
    }
AETH_MATH(AETH_LOG)

#endif
