/* cbrt: a rough root y, times the series of (1 - d)^(-1/3) for its defect d = 1 - y^3 / x. */
#ifndef AETH_MATH_CBRT_H
#define AETH_MATH_CBRT_H

#include "math/lookup.h"
#include "math/pair.h"
#include "math/scale.h"
#include "math/coefficients/cbrt.h"

#define AETH_CBRT(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V cbrt_##V(V x) \
    { \
        V a = abs_##V(x); \
        const bool unusual = any_boolv(outside_##V(a, constant(CBRT_TINY), constant(INFINITE))); \
        if (AETH_RARELY(unusual)) /* or the defect would underflow */ \
            a = select_##V(lt_##V(a, constant(CBRT_TINY)), mul(a, splat(0x1p96F)), a); \
        const V eighths = fma(exponent_field_##V(a, constant(BIAS)), splat((T)1 / 3), constant(EIGHTHS)); \
        const V of_exponent = \
            mul(lookup_##V(cbrt_of_twos_##T, bits_##V(eighths)), power_of_two_##V(eighths)); \
        const V y = mul(cbrt_guess_##V(mantissa_##V(a, a)), of_exponent); \
        const V##_pair square = pair_product_##V(y, y); \
        const V defect = div_##V(fnma(square.low, y, fnma(square.high, y, a)), a); \
        const V root = times_sign_##V(fma(mul(y, defect), cbrt_correction_##V(defect), y), x); \
        if (!AETH_RARELY(unusual)) \
            return root; \
        const V lowered = select_##V(lt_##V(abs_##V(x), a), mul(root, splat(0x1p-32F)), root); \
        return select_##V(outside_##V(a, constant(CBRT_TINY), constant(INFINITE)), x, lowered); \
    }
AETH_MATH(AETH_CBRT)

#endif
