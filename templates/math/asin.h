/* asin and acos. Beyond 1/2, acos(a) = 2 asin(sqrt((1 - a) / 2)) brings the argument back. */
#ifndef AETH_MATH_ASIN_H
#define AETH_MATH_ASIN_H

#include "math/octant.h"
#include "math/outline.h"
#include "math/coefficients/asin.h"

#define AETH_ASIN(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* octants * pi/4 + factor * (asin(a) where `near`, and acos(a) / 2 elsewhere) */ \
    AETH_INLINE V asin_assemble_##V(V a, boolv near, V octants, V factor) \
    { \
        const V folded = fnma(a, splat(0.5F), splat(0.5F)), root = sqrt_##V(folded); \
        /* A few bits of 1 / (2 * root) are enough here, and negating the exponent gives them. */ \
        const V root_low = mul(fnma(root, root, folded), bit_sub_##V(constant(HALF_INVERSE), root)); \
        const V square = select_##V(near, mul(a, a), folded), head = mul(select_##V(near, a, root), factor); \
        const V head_low = select_##V(near, splat(0), mul(root_low, factor)); \
        return add_octants_##V(octants, head, \
                               fma(mul(head, square), asin_polynomial_##V(square), head_low)); \
    } \
    AETH_OUTLINE_1(V, asin, T, x) \
    { \
        const V a = abs_##V(x); \
        const boolv near = le_##V(a, splat(0.5F)); \
        const V octants = select_##V(near, splat(0), splat(2)), \
                factor = select_##V(near, splat(1), splat(-2)); \
        return times_sign_##V(asin_assemble_##V(a, near, octants, factor), x); \
    } \
    AETH_OUTLINE_1(V, acos, T, x) \
    { \
        const V a = abs_##V(x), two = times_sign_##V(splat(2), x); \
        const boolv near = le_##V(a, splat(0.5F)); \
        const V octants = select_##V(near, splat(2), sub(splat(2), two)); \
        return asin_assemble_##V(a, near, octants, select_##V(near, times_sign_##V(splat(-1), x), two)); \
    }
AETH_MATH(AETH_ASIN)

#endif
