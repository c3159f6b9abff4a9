/* erf and erfc, each from polynomials on eight intervals. */
#ifndef AETH_MATH_ERF_H
#define AETH_MATH_ERF_H

#include "math/expm1.h"
#include "math/outline.h"
#include "math/coefficients/erf.h"

#define AETH_ERF(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* The leading bits of a + 2 cut [0, 6) at 1/2, 1, 3/2, 2, 3, 4 and 5. Each interval is expanded \
     * about a point where erf is almost a float. The first starts from a itself. */ \
    AETH_OUTLINE_1(V, erf, T, x) \
    { \
        const V a = lesser_##V(constant(ERF_LIMIT), abs_##V(x)), shifted = add(a, splat(2)); \
        const U interval = shr_##U(bits_##V(shifted), splat_##U(AETH_FRACTION_BITS_##T - 2)); \
        const V t = sub(a, lookup_##V(erf_centres_##T, interval)); \
        const V start = \
            select_##V(lt_##V(shifted, splat(2.5F)), a, lookup_##V(erf_at_centres_##T, interval)); \
        return times_sign_##V(fma(t, erf_slope_##V(t, interval), start), x); \
    } \
    /* e^(-a^2) / erfc(a) is sqrt(pi) * a plus a gap that falls from 1 to 0, smoothly in v = a / (a + 2). */ \
    AETH_INLINE V##_pair erfc_divisor_##V(V a) \
    { \
        const V inverse = div_##V(splat(1), add(a, splat(2))); \
        const V eighths = fma(a, inverse, constant(EIGHTHS)), centre = sub(eighths, constant(EIGHTHS)); \
        const V t = mul(fms(a, sub(splat(1), centre), add(centre, centre)), inverse); /* v - centre */ \
        const V gap = lookup_##V(erfc_gaps_##T, bits_##V(eighths)); \
        const V##_pair line = pair_product_##V(a, constant(SQRT_PI)); \
        const V high = add(line.high, gap); \
        const V low = fma(a, constant(SQRT_PI_LOW), add(line.low, sum_error_##V(line.high, gap, high))); \
        return pair_sum_##V(high, add(erfc_gap_change_##V(t, bits_##V(eighths)), low)); \
    } \
    AETH_OUTLINE_1(V, erfc, T, x) \
    { \
        const V a = lesser_##V(constant(ERFC_LIMIT), abs_##V(x)); \
        const V##_pair exponent = pair_product_##V(a, neg_##V(a)); \
        const V eighths = exp_eighths_##V(exponent.high); \
        const V##_pair gauss = exp_pair_##V(exponent.high, exponent.low, eighths); \
        const V right = scale_##V(pair_rounded_##V(pair_quotient_##V(gauss, erfc_divisor_##V(a))), eighths); \
        return select_##V(lt_##V(x, splat(0)), sub(splat(2), right), right); \
    }
AETH_MATH(AETH_ERF)

#endif
