/* fmod, which is exact and has the dividend's sign, and NumPy's remainder, which has the divisor's. */
#ifndef AETH_MATH_FMOD_H
#define AETH_MATH_FMOD_H

#include "math/outline.h"
#include "math/round.h"
#include "math/sign.h"

#define AETH_FMOD(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* For positive a and b whose rounded quotient is below ALL_WHOLE. It may have rounded up. */ \
    AETH_INLINE V fmod_step_##V(V a, V b, V quotient) \
    { \
        const V rest = fnma(trunc_##V(quotient), b, a); \
        return select_##V(lt_##V(a, b), a, select_##V(lt_##V(rest, splat(0)), add(rest, b), rest)); \
    } \
    /* Long division: b is raised by powers of two until one step can divide by it. */ \
    AETH_OUTLINE_2(V, fmod_long, T, a, b) \
    { \
        const boolv defined = and_boolv(isfinite_##V(a), lt_##V(splat(0), b)); \
        a = select_##V(defined, a, constant(UNDEFINED)); \
        for (V divisor = b; any_boolv(le_##V(b, a));) { \
            const V quotient = div_##V(a, divisor); \
            const boolv too_long = le_##V(constant(ALL_WHOLE), quotient); \
            const V excess = binade_##V(lesser_##V(quotient, splat(1 / AETH_SMALLEST_NORMAL_##T))); \
            const V raised = mul(divisor, mul(excess, splat(2 / AETH_ALL_WHOLE_##T))); \
            a = select_##V(too_long, a, fmod_step_##V(a, divisor, quotient)); \
            divisor = select_##V(too_long, raised, b); \
        } \
        return a; \
    } \
    AETH_INLINE V fmod_magnitude_##V(V x, V y) \
    { \
        const V a = abs_##V(x), b = abs_##V(y), quotient = div_##V(a, b); \
        if (AETH_RARELY(any_boolv(le_##V(constant(ALL_WHOLE), quotient)))) \
            return fmod_long_##V(a, b); \
        return fmod_step_##V(a, b, quotient); \
    } \
    AETH_DEFINE_2(V, fmod_##V, V, times_sign_##V(fmod_magnitude_##V(a, b), a)) \
    AETH_INLINE V remainder_##V(V x, V y) \
    { \
        const V rest = fmod_magnitude_##V(x, y); \
        const boolv opposed = lt_##V(times_sign_##V(rest, bit_xor_##V(x, y)), splat(0)); \
        return times_sign_##V(select_##V(opposed, sub(abs_##V(y), rest), rest), y); \
    }
AETH_MATH(AETH_FMOD)

#endif
