/* The last step of the inverse trigonometric functions. */
#ifndef AETH_MATH_OCTANT_H
#define AETH_MATH_OCTANT_H

#include "math/pair.h"
#include "math/coefficients/octant.h"

/* octants * pi/4 + head + tail, rounded once, for 0 to 4 octants and |head| <= 1. */
#define AETH_OCTANT(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V add_octants_##V(V octants, V head, V tail) \
    { \
        const V high = fma(octants, constant(OCTANT), head); \
        const V lost = add(fms(octants, constant(OCTANT), high), head); \
        return add(high, add(lost, fma(octants, constant(OCTANT_LOW), tail))); \
    }
AETH_MATH(AETH_OCTANT)

#endif
