/* sin, cos, sincos and tan. */
#ifndef AETH_MATH_TRIG_H
#define AETH_MATH_TRIG_H

#include "math/outline.h"
#include "math/quadrant.h"
#include "math/coefficients/trig.h"

#define AETH_TRIG(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    typedef struct { \
        V sin, cos; \
    } V##_sincos; \
    AETH_INLINE V##_sincos sincos_reduced_##V(V##_pair angle) \
    { \
        const V r = angle.high, square = mul(r, r); \
        const V##_pair parabola = pair_fma_##V(square, splat(-0.5F), splat(1)); \
        const V cos_tail = \
            fma(mul(square, square), cos_polynomial_##V(square), fnma(r, angle.low, parabola.low)); \
        const V sin_tail = fma(mul(square, r), sin_polynomial_##V(square), angle.low); \
        const V##_sincos both = {add(r, sin_tail), add(parabola.high, cos_tail)}; \
        return both; \
    } \
    /* The sine after that many further quarter turns. */ \
    AETH_INLINE V turned_sine_##V(V##_sincos both, U turns) \
    { \
        const V half_turn = from_bits_##V(shl_##U(turns, splat_##U(AETH_BITS_##T - 2))); \
        return times_sign_##V(select_##V(is_even_##U(turns), both.sin, both.cos), half_turn); \
    } \
    AETH_INLINE V##_sincos sincos_##V(V x) \
    { \
        const V##_reduced angle = reduce_##V(abs_##V(x)); \
        const V##_sincos near = sincos_reduced_##V(angle.rest); \
        const V##_sincos both = {times_sign_##V(turned_sine_##V(near, angle.turns), x), \
                                 turned_sine_##V(near, add_##U(angle.turns, splat_##U(1)))}; \
        return both; \
    } \
    AETH_DEFINE_1(V, sin_##V, V, sincos_##V(a).sin) \
    AETH_DEFINE_1(V, cos_##V, V, sincos_##V(a).cos) \
    /* r + r^3 / 3 + ..., with the cube in extra precision; after an odd turn, -1 over that. */ \
    AETH_OUTLINE_1(V, tan, T, x) \
    { \
        const V##_reduced angle = reduce_##V(abs_##V(x)); \
        const V r = angle.rest.high; \
        const V##_pair square = pair_product_##V(r, r), cube = pair_product_##V(square.high, r); \
        const V##_pair head = pair_fma_##V(cube.high, constant(THIRD), r); \
        const V beyond = tan_polynomial_##V(square.high); \
        const V of_cube = fma(fma(square.low, r, cube.low), add(beyond, constant(THIRD)), head.low); \
        const V of_angle = fma(angle.rest.low, fma(head.high, head.high, splat(1)), of_cube); \
        const V##_pair tangent = pair_sum_##V(head.high, fma(cube.high, beyond, of_angle)); \
        const V after_turn = neg_##V(pair_rounded_##V(pair_inverse_##V(tangent))); \
        return times_sign_##V(select_##V(is_even_##U(angle.turns), tangent.high, after_turn), x); \
    }
AETH_MATH(AETH_TRIG)

#endif
