/* One lane: portable C, and one thread of a GPU. */
#ifndef AETH_LANES_SINGLE_H
#define AETH_LANES_SINGLE_H

#include "lanes/scalar.h"

#define AETH_LANES 1

#define AETH_ALIGNED

typedef bool boolv;
AETH_DEFINE_1(boolv, splat_boolv, bool, a)
AETH_DEFINE_1(bool, any_boolv, boolv, a)
AETH_DEFINE_1(bool, lacks_any, boolv, !a)
AETH_DEFINE_1(u64, lane_bits, boolv, a)
AETH_DEFINE_1(boolv, not_boolv, boolv, !a)
AETH_DEFINE_2(boolv, and_boolv, boolv, and_bool(a, b))
AETH_DEFINE_2(boolv, or_boolv, boolv, or_bool(a, b))
AETH_DEFINE_2(boolv, xor_boolv, boolv, xor_bool(a, b))

#define AETH_SINGLE_1(R, op, T) AETH_DEFINE_1(R, op##_##T##v, T, op##_##T(a))
#define AETH_SINGLE_2(R, op, T) AETH_DEFINE_2(R, op##_##T##v, T, op##_##T(a, b))
#define AETH_SINGLE_3(R, op, T) AETH_DEFINE_3(R, op##_##T##v, T, op##_##T(a, b, c))

/* read and write touch memory only in lanes whose mask is set; `full` promises
 * that all are. What the other lanes get is unspecified. pick reads an element for each lane,
 * unless none exist and all places are 0. write_around bypasses the caches if it can.
 * write_packed stores the set lanes side by side, and may spoil AETH_LANES elements. */
#define AETH_SINGLE_NUMBER(T, B) \
    typedef T T##v; \
    AETH_DEFINE_1(T, splat_##T##v, T, a) \
    AETH_DEFINE_1(T, first_##T##v, T, a) \
    AETH_SINGLE_2(T, add, T) \
    AETH_SINGLE_2(T, sub, T) \
    AETH_SINGLE_2(T, mul, T) \
    AETH_SINGLE_2(T, div, T) \
    AETH_SINGLE_2(bool, eq, T) \
    AETH_SINGLE_2(bool, lt, T) \
    AETH_SINGLE_2(bool, le, T) \
    AETH_INLINE T select_##T##v(bool condition, T yes, T no) \
    { \
        return select_##T(condition, yes, no); \
    } \
    AETH_INLINE T read_##T##v(const T *from, bool mask, bool full) \
    { \
        return full || mask ? *from : 0; \
    } \
    AETH_INLINE void write_##T##v(T to[], T value, bool mask, bool full) \
    { \
        if (full || mask) \
            *to = value; \
    } \
    AETH_INLINE void write_around_##T##v(T to[], T value) \
    { \
        *to = value; \
    } \
    AETH_INLINE void write_packed_##T##v(T to[], T value, bool mask) \
    { \
        write_##T##v(to, value, mask, false); \
    } \
    AETH_INLINE void unpack_##T##v(T to[], T value) \
    { \
        *to = value; \
    } \
    AETH_INLINE T pick_##T##v(const T *base, const i64 at[], bool exist) \
    { \
        return exist ? base[at[0]] : 0; \
    }
AETH_EACH_NUMBER(AETH_SINGLE_NUMBER)

#define AETH_SINGLE_FLOAT(T, B) \
    AETH_SINGLE_1(T, sqrt, T) \
    AETH_SINGLE_1(T, neg, T) \
    AETH_SINGLE_1(T, abs, T) \
    AETH_SINGLE_2(T, lesser, T) \
    AETH_SINGLE_2(T, greater, T) \
    AETH_SINGLE_3(T, fma, T) \
    AETH_SINGLE_3(T, fms, T) \
    AETH_SINGLE_3(T, fnma, T) \
    AETH_SINGLE_1(u##B, bits, T) \
    AETH_DEFINE_1(T, from_bits_##T##v, u##B, from_bits_##T(a))
AETH_EACH_FLOAT(AETH_SINGLE_FLOAT)

#define AETH_SINGLE_INTEGER(T, B) \
    AETH_SINGLE_2(T, mod, T) \
    AETH_SINGLE_2(T, bit_and, T) \
    AETH_SINGLE_2(T, bit_or, T) \
    AETH_SINGLE_2(T, bit_xor, T) \
    AETH_SINGLE_2(T, shl, T) \
    AETH_SINGLE_2(T, shr, T)
AETH_EACH_INTEGER(AETH_SINGLE_INTEGER)

#define AETH_SINGLE_CAST(To, ToBits, From, FromBits) \
    AETH_DEFINE_1(To, To##v_from_##From##v, From, To##_from_##From(a))
AETH_EACH_PLAIN_CAST(AETH_SINGLE_CAST)

#define AETH_SINGLE_TRUNCATION(To, ToBits, From, FromBits) \
    AETH_DEFINE_1(To, To##v_within_##From##v, From, To##_within_##From(a))
AETH_EACH_TRUNCATION(AETH_SINGLE_TRUNCATION)

/* Four elements for each lane. */
AETH_INLINE void interleave_u64v(u64 to[], u64 a, u64 b, u64 c, u64 d)
{
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
}

AETH_INLINE i64v lane_numbers(void)
{
    return 0;
}

/* Makes this thread's write_around visible to others. */
AETH_INLINE void finish_writes(void)
{
}

#endif
