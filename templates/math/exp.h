/* exp, exp2 and exp10.
 *
 * The result is 2^k * base^r, with k a multiple of 1/8 and r small. The table of
 * 2^(j/8) is multiplied by a number near 1, chosen so that every entry is almost
 * a float, and the polynomials divide by it. That saves a table of low parts.
 */
#ifndef AETH_MATH_EXP_H
#define AETH_MATH_EXP_H

#include "math/lookup.h"
#include "math/scale.h"
#include "math/coefficients/exp.h"

#define AETH_EXP(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* 2^k * (1 + excess), where `excess` comes from one of the polynomials. */ \
    AETH_INLINE V exp_assemble_##V(V eighths, V excess) \
    { \
        const V power = lookup_##V(exp_powers_##T, bits_##V(eighths)); \
        return scale_##V(fma(power, excess, power), eighths); \
    } \
    AETH_DEFINE_1(V, exp_eighths_##V, V, fma(a, constant(LOG2_E), constant(EIGHTHS))) \
    AETH_INLINE V exp_##V(V unbounded) \
    { \
        const V x = clamp_##V(unbounded, constant(EXP_LIMIT)); \
        const V eighths = exp_eighths_##V(x), k = sub(eighths, constant(EIGHTHS)); \
        const V r = fnma(k, constant(LN2_LOW), fnma(k, constant(LN2), x)); \
        return exp_assemble_##V(eighths, exp_polynomial_##V(r)); \
    } \
    AETH_INLINE V exp2_##V(V unbounded) \
    { \
        const V x = clamp_##V(unbounded, constant(EXP2_LIMIT)); \
        const V eighths = add(x, constant(EIGHTHS)); \
        return exp_assemble_##V(eighths, exp2_polynomial_##V(sub(x, sub(eighths, constant(EIGHTHS))))); \
    } \
    AETH_INLINE V exp10_##V(V unbounded) \
    { \
        const V x = clamp_##V(unbounded, constant(EXP10_LIMIT)); \
        const V eighths = fma(x, constant(LOG2_10), constant(EIGHTHS)); \
        const V k = sub(eighths, constant(EIGHTHS)); \
        const V r = fnma(k, constant(LOG10_2_LOW), fnma(k, constant(LOG10_2), x)); \
        return exp_assemble_##V(eighths, exp10_polynomial_##V(r)); \
    }
AETH_MATH(AETH_EXP)

#endif
