/* Aether's math functions for hand-written code, with the bits that generated kernels give.
 *
 * aeth_exp(double), aeth_expf(float) and so on are spelled alike in C, C++ and CUDA, on the host and
 * on the device. Include this header before any other of Aether's templates.
 */
#ifndef AETH_AETHER_MATH_H
#define AETH_AETHER_MATH_H

/* Scalars need one lane. Where SIMD lanes were chosen earlier, the results are the same, but slower. */
#if !defined(AETH_LANES_H) && !defined(AETH_PORTABLE)
#define AETH_PORTABLE
#endif

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#if defined(AETH_STRICT_MATH_H)
#error "Include aether_math.h before Aether's other templates"
#endif
/* To nvcc the templates are device code. Its pass for the host gets them as plain C++ instead. */
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress unrecognized_gcc_pragma /* it is for the host compiler */
#include "math/all.h"
#pragma nv_diagnostic pop
#pragma pop_macro("__CUDACC__")
#else
#include "math/all.h"
#endif

#if defined(__CUDACC__)
#define AETH_ENTRY [[maybe_unused]] static __host__ __device__ __forceinline__
#else
#define AETH_ENTRY static inline __attribute__((unused))
#endif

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

#endif
