/* Keeps the compiler's flags from changing a result. Comes before every other
 * include: under clang, intrinsics declared earlier would stay fast-math. */
#ifndef AETH_STRICT_MATH_H
#define AETH_STRICT_MATH_H

/* Both compilers let "no value is NaN" past the pragmas: see AETH_HIDE. */
#if defined(__clang__) || __FINITE_MATH_ONLY__
#define AETH_MAY_ASSUME_FINITE
#endif

/* From version 17, clang puts that promise on every float argument and result, where no pragma reaches. */
#if defined(__clang__) && __clang_major__ >= 17 && !defined(__CUDACC__)
#if __FINITE_MATH_ONLY__
#error "Under clang, Aether kernels need -fno-finite-math-only after -ffast-math or -Ofast"
#elif __has_warning("-Wnan-infinity-disabled")
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wnan-infinity-disabled"
static inline __attribute__((unused)) int aeth_needs_nan_and_infinity(double x)
{
    return __builtin_isnan(x) || __builtin_isinf(x); /* add -fno-finite-math-only */
}
#pragma clang diagnostic pop
#endif
#endif

#if defined(__CUDACC__)
/* The device's float primitives are immune by themselves. */
#elif defined(__clang__) && defined(__aarch64__) && __clang_major__ < 16
/* It has no float_control. */
#pragma clang fp contract(off) reassociate(off)
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "On AArch64, Aether kernels need clang 16 to withstand -ffast-math: add -fno-fast-math"
#endif
#elif defined(__clang__)
#pragma float_control(precise, on)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
/* no-tree-ter keeps operations in the order written, which aethc has scheduled. */
#pragma GCC optimize("no-fast-math", "fp-contract=off", "no-tree-ter")
#else
#error "Aether kernels need gcc, clang or nvcc"
#endif

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "Aether kernels cannot use x87 arithmetic: build with -mfpmath=sse"
#endif
static_assert(sizeof 1.0 == 8, "Aether kernels cannot be built with -fsingle-precision-constant");

#if defined(__CUDACC__)
#define AETH_INLINE [[maybe_unused]] static __device__ __forceinline__
#define AETH_OUTLINE [[maybe_unused]] static __device__ __noinline__
#define AETH_TABLE [[maybe_unused]] static __device__ const
#else
#if defined(__has_feature)
#if __has_feature(undefined_behavior_sanitizer)
#define AETH_INLINE static __attribute__((noinline, unused)) /* or clang takes minutes */
#endif
#endif
/* Inlining without optimisation would give every temporary its own stack slot. */
#if defined(AETH_INLINE)
#elif defined(__NO_INLINE__)
#define AETH_INLINE static inline __attribute__((unused))
#else
#define AETH_INLINE static inline __attribute__((always_inline, unused))
#endif
#define AETH_OUTLINE static __attribute__((noinline, unused))
#define AETH_TABLE static __attribute__((aligned(64), unused)) const
#endif

#define AETH_UNUSED __attribute__((unused))
#define AETH_RARELY(condition) __builtin_expect(condition, 0)

#endif
