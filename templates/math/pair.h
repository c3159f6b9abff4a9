/* A number held as the unevaluated sum of two floats, for steps that need extra precision. */
#ifndef AETH_MATH_PAIR_H
#define AETH_MATH_PAIR_H

#include "math/generic.h"

#define AETH_PAIR(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    typedef struct { \
        V high, low; \
    } V##_pair; \
    AETH_INLINE V##_pair pair_##V(V high, V low) \
    { \
        const V##_pair both = {high, low}; \
        return both; \
    } \
    AETH_INLINE V##_pair pair_product_##V(V a, V b) \
    { \
        const V high = mul(a, b); \
        return pair_##V(high, fms(a, b, high)); \
    } \
    /* Exact if `large` is a multiple of the last place of `small`. */ \
    AETH_INLINE V##_pair pair_sum_##V(V large, V small) \
    { \
        const V high = add(large, small); \
        return pair_##V(high, add(sub(large, high), small)); \
    } \
    /* a * b + large, if `large` minus that is exact: say when it is zero, or twice the product. */ \
    AETH_INLINE V##_pair pair_fma_##V(V a, V b, V large) \
    { \
        const V high = fma(a, b, large); \
        return pair_##V(high, fma(a, b, sub(large, high))); \
    } \
    /* Makes the low part at most half a unit in the high part's last place. */ \
    AETH_DEFINE_1(V##_pair, pair_tidy_##V, V##_pair, pair_sum_##V(a.high, a.low)) \
    AETH_DEFINE_1(V, pair_rounded_##V, V##_pair, add(a.high, a.low)) \
    /* One division. The divisor must be tidy, and its reciprocal normal. */ \
    AETH_INLINE V##_pair pair_quotient_##V(V##_pair dividend, V##_pair divisor) \
    { \
        const V inverse = div_##V(splat(1), divisor.high), high = mul(dividend.high, inverse); \
        const V rest = fnma(high, divisor.low, fnma(high, divisor.high, dividend.high)); \
        return pair_##V(high, mul(add(rest, dividend.low), inverse)); \
    } \
    AETH_INLINE V##_pair pair_inverse_##V(V##_pair tidy) \
    { \
        const V high = div_##V(splat(1), tidy.high); \
        return pair_##V(high, mul(fnma(high, tidy.low, fnma(high, tidy.high, splat(1))), high)); \
    }
AETH_MATH(AETH_PAIR)

#endif
