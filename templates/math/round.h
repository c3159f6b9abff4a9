/* floor, ceil, trunc, rint (half to even) and round (half away from zero). All are exact. */
#ifndef AETH_MATH_ROUND_H
#define AETH_MATH_ROUND_H

#include "math/generic.h"

#if defined(__CUDA_ARCH__)
#define AETH_ROUNDING(name, ptx, x86, neon) \
    AETH_DEFINE_1(f64v, name##_f64v, f64v, name(a)) \
    AETH_PTX_1(name##_f32v, "cvt." ptx ".f32.f32")
#elif defined(AETH_TARGET_SINGLE)
#define AETH_ROUNDING(name, ptx, x86, neon) \
    AETH_DEFINE_1(f64v, name##_f64v, f64v, __builtin_##name(a)) \
    AETH_DEFINE_1(f32v, name##_f32v, f32v, __builtin_##name##f(a))
#elif defined(AETH_TARGET_NEON)
#define AETH_ROUNDING(name, ptx, x86, neon) \
    AETH_DEFINE_1(f64v, name##_f64v, f64v, AETH_BUILD(f64, 64, AETH_CALL_1, neon##_f64)) \
    AETH_DEFINE_1(f32v, name##_f32v, f32v, AETH_BUILD(f32, 32, AETH_CALL_1, neon##_f32))
#else
#if defined(AETH_TARGET_AVX512)
#define AETH_ROUND_WAY(w, suffix, mode) _mm512_roundscale_##suffix(a.r[w], (mode) | _MM_FROUND_NO_EXC)
#else
#define AETH_ROUND_WAY(w, suffix, mode) _mm256_round_##suffix(a.r[w], (mode) | _MM_FROUND_NO_EXC)
#endif
#define AETH_ROUNDING(name, ptx, x86, neon) \
    AETH_DEFINE_1(f64v, name##_f64v, f64v, AETH_BUILD(f64, 64, AETH_ROUND_WAY, pd, x86)) \
    AETH_DEFINE_1(f32v, name##_f32v, f32v, AETH_BUILD(f32, 32, AETH_ROUND_WAY, ps, x86))
#endif
AETH_ROUNDING(floor, "rmi", _MM_FROUND_TO_NEG_INF, vrndmq)
AETH_ROUNDING(ceil, "rpi", _MM_FROUND_TO_POS_INF, vrndpq)
AETH_ROUNDING(trunc, "rzi", _MM_FROUND_TO_ZERO, vrndq)
AETH_ROUNDING(rint, "rni", _MM_FROUND_TO_NEAREST_INT, vrndnq)

/* Adding a whole half would carry the float just below it up to 1. */
#define AETH_BELOW_HALF_f64 0x1.fffffffffffffp-2
#define AETH_BELOW_HALF_f32 0x1.fffffep-2F
#define AETH_ROUND(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_DEFINE_1(V, round_##V, V, trunc_##V(add(a, times_sign_##V(constant(BELOW_HALF), a))))
AETH_MATH(AETH_ROUND)

#endif
