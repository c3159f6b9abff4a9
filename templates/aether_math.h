/* Aether's math functions for hand-written code, with the bits that generated kernels give.
 *
 * aeth_exp(double), aeth_expf(float) and so on are spelled alike in C, C++ and CUDA, on the host and
 * on the device. by_hand.h says what including it entails.
 */
#ifndef AETH_AETHER_MATH_H
#define AETH_AETHER_MATH_H

#define AETH_OFFERED "math/all.h"
#include "by_hand.h"

#define AETH_ENTRY_1(name, T, suffix) \
    AETH_ENTRY T aeth_##name##suffix(T a) \
    { \
        return first_##T##v(name##_##T##v(splat_##T##v(a))); \
    }
#define AETH_ENTRY_2(name, T, suffix) \
    AETH_ENTRY T aeth_##name##suffix(T a, T b) \
    { \
        return first_##T##v(name##_##T##v(splat_##T##v(a), splat_##T##v(b))); \
    }
#define AETH_ENTRY_3(name, T, suffix) \
    AETH_ENTRY T aeth_##name##suffix(T a, T b, T c) \
    { \
        return first_##T##v(name##_##T##v(splat_##T##v(a), splat_##T##v(b), splat_##T##v(c))); \
    }
#define AETH_ENTRY_PREDICATE(name, T, suffix) \
    AETH_ENTRY bool aeth_##name##suffix(T a) \
    { \
        return any_boolv(name##_##T##v(splat_##T##v(a))); \
    }
#define AETH_ENTRY_SINCOS(T, suffix) \
    AETH_ENTRY void aeth_sincos##suffix(T a, T sine[], T cosine[]) \
    { \
        const T##v_sincos both = sincos_##T##v(splat_##T##v(a)); \
        *sine = first_##T##v(both.sin); \
        *cosine = first_##T##v(both.cos); \
    }

#define AETH_ENTRIES_1(name) AETH_ENTRY_1(name, f64, ) AETH_ENTRY_1(name, f32, f)
#define AETH_ENTRIES_2(name) AETH_ENTRY_2(name, f64, ) AETH_ENTRY_2(name, f32, f)
#define AETH_ENTRIES_3(name) AETH_ENTRY_3(name, f64, ) AETH_ENTRY_3(name, f32, f)
#define AETH_ENTRIES_PREDICATE(name) AETH_ENTRY_PREDICATE(name, f64, ) AETH_ENTRY_PREDICATE(name, f32, f)
AETH_EACH_UNARY_FUNCTION(AETH_ENTRIES_1)
AETH_EACH_BINARY_FUNCTION(AETH_ENTRIES_2)
AETH_EACH_TERNARY_FUNCTION(AETH_ENTRIES_3)
AETH_EACH_PREDICATE(AETH_ENTRIES_PREDICATE)
AETH_ENTRY_SINCOS(f64, )
AETH_ENTRY_SINCOS(f32, f)

#define aeth_fmin aeth_min
#define aeth_fminf aeth_minf
#define aeth_fmax aeth_max
#define aeth_fmaxf aeth_maxf

#endif
