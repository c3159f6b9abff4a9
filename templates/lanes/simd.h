/* The primitives on SIMD lanes, for any instruction set. Their meaning is that
 * of lanes/scalar.h and lanes/single.h. */
#ifndef AETH_LANES_SIMD_H
#define AETH_LANES_SIMD_H

#include "lanes/scalar.h"
#include "lanes/interleave.h"

#define AETH_BUILD_MASK(F, ...) ((boolv){{AETH_MASK_WAYS(F, __VA_ARGS__)}})
AETH_DEFINE_1(boolv, splat_boolv, bool, AETH_BUILD_MASK(AETH_SAME, AETH_OWN_MASK(splat)(a)))
AETH_DEFINE_1(boolv, not_boolv, boolv, AETH_BUILD_MASK(AETH_CALL_1, AETH_OWN_MASK(not)))
AETH_DEFINE_2(boolv, and_boolv, boolv, AETH_BUILD_MASK(AETH_INFIX, &))
AETH_DEFINE_2(boolv, or_boolv, boolv, AETH_BUILD_MASK(AETH_INFIX, |))
AETH_DEFINE_2(boolv, xor_boolv, boolv, AETH_BUILD_MASK(AETH_INFIX, ^))

#define AETH_MERGE(w, into) ((into) |= a.r[w])
AETH_INLINE bool any_boolv(boolv a)
{
    __typeof__(a.r[0]) merged = a.r[0];
    (void)(AETH_MASK_WAYS(AETH_MERGE, merged));
    return AETH_OWN_MASK(any)(merged);
}

#define AETH_INTERSECT(w, into) ((into) &= a.r[w])
AETH_INLINE bool lacks_any(boolv a)
{
    __typeof__(a.r[0]) common = a.r[0];
    (void)(AETH_MASK_WAYS(AETH_INTERSECT, common));
    return AETH_OWN_MASK(bits_of)(common) != (1U << AETH_REGISTER_BYTES * 8 / AETH_MASK_BITS) - 1;
}

#define AETH_COLLECT(w, into) \
    ((into) |= AETH_OWN_MASK(bits_of)(a.r[w]) << (w) * (AETH_REGISTER_BYTES * 8 / AETH_MASK_BITS))
AETH_INLINE u64 lane_bits(boolv a)
{
    u64 bits = 0;
    (void)(AETH_MASK_WAYS(AETH_COLLECT, bits));
    return bits;
}

/* For an array that lanes are unpacked into: reading back a store that spans two cache lines stalls. */
#define AETH_ALIGNED __attribute__((aligned(AETH_REGISTER_BYTES)))

#define AETH_STEP(B) (AETH_REGISTER_BYTES * 8 / (B))
#define AETH_SELECT(w, T, B) select_##T##r(AETH_MASK_##B(condition, w), yes.r[w], no.r[w])
#define AETH_READ_WHOLE(w, B) read_##B##r(from + (i64)(w) * AETH_STEP(B), AETH_MASK_##B(mask, w), full)
#define AETH_WRITE_WHOLE(w, B) \
    write_##B##r(to + (i64)(w) * AETH_STEP(B), (u##B##r)value.r[w], AETH_MASK_##B(mask, w), full)
#define AETH_WHOLE_AROUND(w, B) write_around_register(to + (i64)(w) * AETH_STEP(B), (u64r)value.r[w])
#define AETH_READ_64 AETH_READ_WHOLE
#define AETH_WRITE_64 AETH_WRITE_WHOLE
#define AETH_AROUND_64 AETH_WHOLE_AROUND
#if AETH_WAYS == 1
#define AETH_READ_32(w, B) as_low_half(read_half(from, mask.r[0], full))
#define AETH_WRITE_32(w, B) write_half(to, low_half((u32r)value.r[0]), mask.r[0], full)
#define AETH_AROUND_32(w, B) write_around_half(to, low_half((u32r)value.r[0]))
#else
#define AETH_READ_32 AETH_READ_WHOLE
#define AETH_WRITE_32 AETH_WRITE_WHOLE
#define AETH_AROUND_32 AETH_WHOLE_AROUND
#endif
#define AETH_READ(w, T, B) (T##r) AETH_READ_##B(w, B)
#define AETH_WRITE_PACKED(w, B) \
    write_packed_##B##r(to, (u##B##r)value.r[w], AETH_MASK_##B(mask, w)), \
        to += __builtin_popcountll(bits_of_mask##B##r(AETH_MASK_##B(mask, w)))

/* Separate loads beat the gather instructions. */
#define AETH_PICK_2(k) base[at[k]], base[at[(k) + 1]]
#define AETH_PICK_4(k) AETH_PICK_2(k), AETH_PICK_2((k) + 2)
#define AETH_PICK_8(k) AETH_PICK_4(k), AETH_PICK_4((k) + 4)
#define AETH_PICK_16(k) AETH_PICK_8(k), AETH_PICK_8((k) + 8)
#if AETH_REGISTER_BYTES == 64
#define AETH_PICK_64(w, T) ((T##r){AETH_PICK_8(8 * (w))})
#define AETH_PICK_WHOLE_32(w, T) ((T##r){AETH_PICK_16(16 * (w))})
#elif AETH_REGISTER_BYTES == 32
#define AETH_PICK_64(w, T) ((T##r){AETH_PICK_4(4 * (w))})
#define AETH_PICK_WHOLE_32(w, T) ((T##r){AETH_PICK_8(8 * (w))})
#else
#define AETH_PICK_64(w, T) ((T##r){AETH_PICK_2(2 * (w))})
#define AETH_PICK_WHOLE_32(w, T) ((T##r){AETH_PICK_4(4 * (w))})
#endif
#if AETH_WAYS == 1
#define AETH_PICK_32 AETH_PICK_64
#else
#define AETH_PICK_32 AETH_PICK_WHOLE_32
#endif

#define AETH_SIMD_NUMBER(T, B) \
    AETH_INLINE T##v splat_##T##v(T a) \
    { \
        u##B bits; \
        memcpy(&bits, &a, sizeof bits); \
        return AETH_BUILD(T, B, AETH_SAME, (T##r)((u##B##r){0} + bits)); \
    } \
    AETH_DEFINE_1(T, first_##T##v, T##v, a.r[0][0]) \
    AETH_DEFINE_2(boolv, eq_##T##v, T##v, AETH_TEST_##B(AETH_CALL_2, eq_##T##r)) \
    AETH_DEFINE_2(boolv, lt_##T##v, T##v, AETH_TEST_##B(AETH_CALL_2, lt_##T##r)) \
    AETH_DEFINE_2(boolv, le_##T##v, T##v, AETH_TEST_##B(AETH_CALL_2, le_##T##r)) \
    AETH_INLINE T##v select_##T##v(boolv condition, T##v yes, T##v no) \
    { \
        return AETH_BUILD(T, B, AETH_SELECT, T, B); \
    } \
    AETH_INLINE T##v read_##T##v(const T *from, boolv mask, bool full) \
    { \
        return AETH_BUILD(T, B, AETH_READ, T, B); \
    } \
    AETH_INLINE void write_##T##v(T to[], T##v value, boolv mask, bool full) \
    { \
        AETH_WAYS_##B(AETH_WRITE_##B, B); \
    } \
    AETH_INLINE void write_around_##T##v(T to[], T##v value) \
    { \
        if ((uintptr_t)to % (AETH_REGISTER_BYTES / (AETH_WAYS == 1 ? 64 / (B) : 1))) \
            write_##T##v(to, value, splat_boolv(true), true); \
        else \
            AETH_WAYS_##B(AETH_AROUND_##B, B); \
    } \
    AETH_INLINE void write_packed_##T##v(T to[], T##v value, boolv mask) \
    { \
        (void)(AETH_WAYS_##B(AETH_WRITE_PACKED, B)); \
    } \
    AETH_INLINE void unpack_##T##v(T to[], T##v value) \
    { \
        write_##T##v(to, value, splat_boolv(true), true); \
        /* Reading lanes back from memory is cheaper than the extracts that a compiler would make of it. */ \
        __asm__("" : "+m"(*(T(*)[AETH_LANES])to)); \
    }
AETH_EACH_NUMBER(AETH_SIMD_NUMBER)

#define AETH_SIMD_INDEXED(T, B) \
    AETH_INLINE T##v pick_##T##v(const T *base, const i64 at[], bool exist) \
    { \
        static const T nothing = 0; \
        base = exist ? base : &nothing; \
        return AETH_BUILD(T, B, AETH_PICK_##B, T); \
    }
AETH_EACH_NUMBER(AETH_SIMD_INDEXED)

#define AETH_RETYPE(w, T) ((T##r)a.r[w])
#define AETH_NEGATE(w, T, B) ((T##r)((u##B##r)a.r[w] ^ ~(~(u##B)0 >> 1)))
#define AETH_MAGNITUDE(w, T, B) ((T##r)((u##B##r)a.r[w] & (~(u##B)0 >> 1)))
#define AETH_SIMD_FLOAT(T, B) \
    AETH_INLINE T##r mul_##T##r(T##r a, T##r b) \
    { \
        T##r product = a * b; \
        AETH_KEEP_ROUNDED(product); \
        return product; \
    } \
    AETH_INLINE T##r div_##T##r(T##r a, T##r b) \
    { \
        T##r quotient = a / b; \
        AETH_KEEP_ROUNDED(quotient); \
        return quotient; \
    } \
    AETH_DEFINE_2(T##v, add_##T##v, T##v, AETH_BUILD(T, B, AETH_INFIX, +)) \
    AETH_DEFINE_2(T##v, sub_##T##v, T##v, AETH_BUILD(T, B, AETH_INFIX, -)) \
    AETH_DEFINE_1(T##v, neg_##T##v, T##v, AETH_BUILD(T, B, AETH_NEGATE, T, B)) \
    AETH_DEFINE_1(T##v, abs_##T##v, T##v, AETH_BUILD(T, B, AETH_MAGNITUDE, T, B)) \
    AETH_DEFINE_1(u##B##v, bits_##T##v, T##v, AETH_BUILD(u##B, B, AETH_RETYPE, u##B)) \
    AETH_DEFINE_1(T##v, from_bits_##T##v, u##B##v, AETH_BUILD(T, B, AETH_RETYPE, T)) \
    AETH_LIFT(1, sqrt, T, B) \
    AETH_LIFT(2, mul, T, B) \
    AETH_LIFT(2, div, T, B) \
    AETH_LIFT(2, lesser, T, B) \
    AETH_LIFT(2, greater, T, B) \
    AETH_LIFT(3, fma, T, B) \
    AETH_LIFT(3, fms, T, B) \
    AETH_LIFT(3, fnma, T, B)
AETH_EACH_FLOAT(AETH_SIMD_FLOAT)

#define AETH_WRAPPING(w, T, B, op) ((T##r)((u##B##r)a.r[w] op(u##B##r) b.r[w]))
#define AETH_PRODUCT_32(w, T, B) AETH_WRAPPING(w, T, B, *)
#if defined(AETH_TARGET_AVX2)
#define AETH_PRODUCT_64(w, T, B) (T##r) product_64r((u64r)a.r[w], (u64r)b.r[w])
#else
#define AETH_PRODUCT_64 AETH_PRODUCT_32
#endif
#define AETH_SIMD_INTEGER(T, B) \
    AETH_DEFINE_2(T##v, add_##T##v, T##v, AETH_BUILD(T, B, AETH_WRAPPING, T, B, +)) \
    AETH_DEFINE_2(T##v, sub_##T##v, T##v, AETH_BUILD(T, B, AETH_WRAPPING, T, B, -)) \
    AETH_DEFINE_2(T##v, mul_##T##v, T##v, AETH_BUILD(T, B, AETH_PRODUCT_##B, T, B)) \
    AETH_DEFINE_2(T##v, bit_and_##T##v, T##v, AETH_BUILD(T, B, AETH_INFIX, &)) \
    AETH_DEFINE_2(T##v, bit_or_##T##v, T##v, AETH_BUILD(T, B, AETH_INFIX, |)) \
    AETH_DEFINE_2(T##v, bit_xor_##T##v, T##v, AETH_BUILD(T, B, AETH_INFIX, ^)) \
    AETH_LIFT(2, shl, T, B) \
    AETH_LIFT(2, shr, T, B)
AETH_EACH_INTEGER(AETH_SIMD_INTEGER)

#define AETH_HALF(w) ((w) % 2 ? high_half((u32r)a.r[(w) / 2]) : low_half((u32r)a.r[(w) / 2]))
#if defined(AETH_ROUNDS_TWICE)
#define AETH_NARROW(w, To, From) \
    ((u32h)(To##h){AETH_CAST(To, From, a.r[w][0]), AETH_CAST(To, From, a.r[w][1])})
#elif defined(AETH_TARGET_AVX2)
#define AETH_NARROW(w, To, From) \
    ((To)0.5 + (From)0.5 > 0 ? (u32h) __builtin_convertvector(a.r[w], To##h) : low_words((u64r)a.r[w]))
#else
#define AETH_NARROW(w, To, From) ((u32h) __builtin_convertvector(a.r[w], To##h))
#endif
#define AETH_CAST_32_32(w, To, From) __builtin_convertvector(a.r[w], To##r)
#if defined(AETH_TARGET_AVX2)
#define AETH_CAST_64_64(w, To, From) \
    ((To)0.5 > (From)0.5 ? (To##r)f64r_from_halves((u64r)a.r[w], (u64)AETH_IS_SIGNED(From) << 31) \
                         : AETH_CAST_32_32(w, To, From))
#else
#define AETH_CAST_64_64 AETH_CAST_32_32
#endif
#define AETH_CAST_64_32(w, To, From) To##r_from_##From##h((From##h)AETH_HALF(w))
#if AETH_WAYS == 1
#define AETH_CAST_32_64(w, To, From) ((To##r)as_low_half(AETH_NARROW(0, To, From)))
#else
#define AETH_CAST_32_64(w, To, From) \
    ((To##r)join_halves(AETH_NARROW(2 * (w), To, From), AETH_NARROW(2 * (w) + 1, To, From)))
#endif
#define AETH_SIMD_CONVERSION(name, To, ToBits, From, FromBits) \
    AETH_DEFINE_1(To##v, name, From##v, AETH_BUILD(To, ToBits, AETH_CAST_##ToBits##_##FromBits, To, From))
#define AETH_SIMD_CAST(To, ToBits, From, FromBits) \
    AETH_SIMD_CONVERSION(To##v_from_##From##v, To, ToBits, From, FromBits)
#define AETH_SIMD_TRUNCATION(To, ToBits, From, FromBits) \
    AETH_SIMD_CONVERSION(To##v_within_##From##v, To, ToBits, From, FromBits)
AETH_EACH_PLAIN_CAST(AETH_SIMD_CAST)
AETH_EACH_TRUNCATION(AETH_SIMD_TRUNCATION)

/* There is no integer division in SIMD, but below 2^51 a quotient of doubles has the same floor. Adding the
 * offset takes such an integer to a double's low bits, or back, even where no instruction converts. */
AETH_INLINE i64v small_quotient(i64v a, i64v b)
{
    const f64v offset = splat_f64v(0x1.8p52);
    const u64v origin = bits_f64v(offset);
    const f64v quotient = div_f64v(sub_f64v(from_bits_f64v(add_u64v(u64v_from_i64v(a), origin)), offset),
                                   sub_f64v(from_bits_f64v(add_u64v(u64v_from_i64v(b), origin)), offset));
    const f64v nearest = add_f64v(quotient, offset);
    const boolv went_up = lt_f64v(quotient, sub_f64v(nearest, offset));
    return i64v_from_u64v(
        sub_u64v(bits_f64v(nearest), select_u64v(went_up, add_u64v(origin, splat_u64v(1)), origin)));
}

#define AETH_BIASED(T, x) add_u64v(u64v_from_##T##v(x), splat_u64v((u64)AETH_IS_SIGNED(T) << 50))
#define AETH_SIMD_DIVISION(T, B) \
    AETH_INLINE T##v div_##T##v(T##v a, T##v b) \
    { \
        const u64v excess = shr_u64v(bit_or_u64v(AETH_BIASED(T, a), AETH_BIASED(T, b)), splat_u64v(51)); \
        if ((B) == 64 && lacks_any(eq_u64v(excess, splat_u64v(0)))) { \
            AETH_ALIGNED T left[AETH_LANES], right[AETH_LANES]; \
            unpack_##T##v(left, a); \
            write_##T##v(right, b, splat_boolv(true), true); \
            for (int lane = 0; lane < AETH_LANES; lane++) \
                left[lane] = div_##T(left[lane], right[lane]); \
            return read_##T##v(left, splat_boolv(true), true); \
        } \
        return select_##T##v(eq_##T##v(b, splat_##T##v(0)), b, \
                             T##v_from_i64v(small_quotient(i64v_from_##T##v(a), i64v_from_##T##v(b)))); \
    } \
    AETH_DEFINE_2( \
        T##v, mod_##T##v, T##v, \
        select_##T##v(eq_##T##v(b, splat_##T##v(0)), b, sub_##T##v(a, mul_##T##v(div_##T##v(a, b), b))))
AETH_EACH_INTEGER(AETH_SIMD_DIVISION)

/* Which of AETH_LANES bytes are not zero. */
#define AETH_WIDENED(w, B) widened_bytes_##B##r(from + (i64)(w) * AETH_STEP(B))
AETH_INLINE boolv nonzero_bytes(const uint8_t *from)
{
#if AETH_MASK_BITS == 64
    return lt_i64v(splat_i64v(0), AETH_BUILD(i64, 64, AETH_WIDENED, 64));
#else
    return lt_i32v(splat_i32v(0), AETH_BUILD(i32, 32, AETH_WIDENED, 32));
#endif
}

#define AETH_INTERLEAVE(w, to) \
    write_interleaved_64r((to) + (i64)(w) * 4 * AETH_STEP(64), a.r[w], b.r[w], c.r[w], d.r[w])
AETH_INLINE void interleave_u64v(u64 to[], u64v a, u64v b, u64v c, u64v d)
{
    AETH_WAYS_64(AETH_INTERLEAVE, to);
}

#define AETH_NUMBERED(w, first) ((first) + (i64)(w) * AETH_STEP(64))
AETH_INLINE i64v lane_numbers(void)
{
    static const i64 numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    i64r first;
    memcpy(&first, numbers, sizeof first);
    return AETH_BUILD(i64, 64, AETH_NUMBERED, first);
}

#endif
