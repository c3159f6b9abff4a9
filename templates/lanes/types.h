/* The scalar types, and lists that instantiate a macro for them. */
#ifndef AETH_LANES_TYPES_H
#define AETH_LANES_TYPES_H

#include "strict_math.h"

typedef double f64;
typedef float f32;
typedef int32_t i32;
typedef int64_t i64;
typedef uint32_t u32;
typedef uint64_t u64;

/* X(type, bits) */
#define AETH_EACH_FLOAT(X) X(f64, 64) X(f32, 32)
#define AETH_EACH_INTEGER(X) X(i64, 64) X(u64, 64) X(i32, 32) X(u32, 32)
#define AETH_EACH_NUMBER(X) AETH_EACH_FLOAT(X) AETH_EACH_INTEGER(X)

/* X(to, its bits, from, its bits): every cast that C defines for all inputs. */
#define AETH_CASTS_FROM_INTEGERS(X, T, B) X(T, B, i64, 64) X(T, B, u64, 64) X(T, B, i32, 32) X(T, B, u32, 32)
/* clang-format off */
#define AETH_EACH_PLAIN_CAST(X) \
    X(f64, 64, f32, 32) AETH_CASTS_FROM_INTEGERS(X, f64, 64) \
    X(f32, 32, f64, 64) AETH_CASTS_FROM_INTEGERS(X, f32, 32) \
    AETH_CASTS_FROM_INTEGERS(X, i64, 64) AETH_CASTS_FROM_INTEGERS(X, u64, 64) \
    AETH_CASTS_FROM_INTEGERS(X, i32, 32) AETH_CASTS_FROM_INTEGERS(X, u32, 32)

/* Likewise the casts from floats to integers. */
#define AETH_EACH_TRUNCATION(X) \
    X(i64, 64, f64, 64) X(u64, 64, f64, 64) X(i32, 32, f64, 64) X(u32, 32, f64, 64) \
    X(i64, 64, f32, 32) X(u64, 64, f32, 32) X(i32, 32, f32, 32) X(u32, 32, f32, 32)
/* clang-format on */

/* The asm constraint for a float or a vector that is read and written. */
#if defined(__x86_64__)
#define AETH_IN_VECTOR_REGISTER "+v"
#elif defined(__aarch64__)
#define AETH_IN_VECTOR_REGISTER "+w"
#else
#define AETH_IN_VECTOR_REGISTER "+m"
#endif

/* Hides a product from the optimiser: clang's -ffp-contract=fast ignores the
 * pragmas, and gcc's pragma does not survive inlining into another LTO unit.
 * Generated code is never inlined into one, and is faster without. */
#if defined(AETH_GENERATED) && !defined(__clang__)
#define AETH_KEEP_ROUNDED(value) (void)0
#else
#define AETH_KEEP_ROUNDED(value) __asm__("" : AETH_IN_VECTOR_REGISTER(value))
#endif

/* Clang marks calls, selects and negations as fast-math in spite of the pragmas,
 * and then takes their results never to be NaN. Passing a float through here, as
 * integer bits, leaves it nothing to assume. */
#if defined(AETH_MAY_ASSUME_FINITE) && !defined(__CUDACC__)
#define AETH_HIDE(Bits, constraint, value) \
    do { \
        Bits bits; \
        memcpy(&bits, &(value), sizeof bits); \
        __asm__("" : constraint(bits)); \
        memcpy(&(value), &bits, sizeof bits); \
    } while (0)
#else
#define AETH_HIDE(Bits, constraint, value) (void)0
#endif

/* clang-format off */
#define AETH_DEFINE_1(R, name, A, result) AETH_INLINE R name(A a) { return result; }
#define AETH_DEFINE_2(R, name, A, result) AETH_INLINE R name(A a, A b) { return result; }
#define AETH_DEFINE_3(R, name, A, result) AETH_INLINE R name(A a, A b, A c) { return result; }
/* clang-format on */

#endif
