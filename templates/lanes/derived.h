/* Operations made from the primitives, once for scalars (V empty) and lanes (V = v).
 * lanes.h includes it after those. */
#ifndef AETH_LANES_DERIVED_H
#define AETH_LANES_DERIVED_H

#define AETH_SPLAT(T, value) ((T)(value))
#define AETH_SPLATv(T, value) splat_##T##v((T)(value))
#define AETH_CONSTANT(T, V, value) AETH_SPLAT##V(T, value)

/* An index for each lane, taken apart once for all the reads that use it. All are in range, or else none
 * `exist` and all are 0. */
typedef struct {
    AETH_ALIGNED i64 at[AETH_LANES];
    bool exist;
} places;

#define AETH_PLACES(name, index, any_exists) \
    places name[1]; \
    unpack_i64v((name)->at, index); \
    (name)->exist = any_exists

#define AETH_READ_INDEXED(T, Stored) \
    AETH_INLINE T##v read_indexed_##T##v(const Stored *base, i64v index, boolv mask) \
    { \
        AETH_PLACES(found, select_i64v(mask, index, splat_i64v(0)), any_boolv(mask)); \
        return pick_##T##v(base, found->at, found->exist); \
    }
#define AETH_READ_INDEXED_NUMBER(T, B) AETH_READ_INDEXED(T, T)
AETH_EACH_NUMBER(AETH_READ_INDEXED_NUMBER)

/* min and max ignore one NaN and order -0 below +0. */
#define AETH_EXTREMUM(name, T, B, V, pick, merge) \
    AETH_INLINE T##V name##_##T##V(T##V a, T##V b) \
    { \
        const T##V zeros = from_bits_##T##V(merge##_u##B##V(bits_##T##V(a), bits_##T##V(b))); \
        const T##V ordered = select_##T##V(eq_##T##V(a, b), zeros, pick##_##T##V(a, b)); \
        return select_##T##V(eq_##T##V(b, b), ordered, a); \
    }
#define AETH_DERIVED_FLOAT_AS(T, B, V) \
    AETH_EXTREMUM(min, T, B, V, lesser, bit_or) \
    AETH_EXTREMUM(max, T, B, V, greater, bit_and)
#define AETH_DERIVED_FLOAT(T, B) AETH_DERIVED_FLOAT_AS(T, B, ) AETH_DERIVED_FLOAT_AS(T, B, v)
AETH_EACH_FLOAT(AETH_DERIVED_FLOAT)

#define AETH_DERIVED_INTEGER_AS(T, V) \
    AETH_DEFINE_1(T##V, neg_##T##V, T##V, sub_##T##V(AETH_CONSTANT(T, V, 0), a)) \
    AETH_DEFINE_1(T##V, bit_not_##T##V, T##V, bit_xor_##T##V(AETH_CONSTANT(T, V, -1), a)) \
    AETH_DEFINE_1(T##V, abs_##T##V, T##V, \
                  select_##T##V(lt_##T##V(a, AETH_CONSTANT(T, V, 0)), neg_##T##V(a), a)) \
    AETH_DEFINE_2(T##V, min_##T##V, T##V, select_##T##V(lt_##T##V(a, b), a, b)) \
    AETH_DEFINE_2(T##V, max_##T##V, T##V, select_##T##V(lt_##T##V(a, b), b, a))
#define AETH_DERIVED_INTEGER(T, B) AETH_DERIVED_INTEGER_AS(T, ) AETH_DERIVED_INTEGER_AS(T, v)
AETH_EACH_INTEGER(AETH_DERIVED_INTEGER)

/* Most floats that become integers are small, and AVX2 converts only those at speed. */
#define AETH_TRUNCATE_SMALL(To, From) (void)0
#define AETH_TRUNCATE_SMALLv(To, From) \
    if (AETH_LANES > 1 && AETH_IS_SIGNED(To) && \
        !AETH_RARELY(lacks_any(lt_##From##v(abs_##From##v(a), splat_##From##v(0x1p31F))))) \
    return AETH_TRUNCATED_SMALL(To, From)
#if defined(AETH_TARGET_AVX2)
#define AETH_TRUNCATED_SMALL(To, From) To##v_from_i32v(i32v_within_##From##v(a))
#else
#define AETH_TRUNCATED_SMALL(To, From) To##v_within_##From##v(a)
#endif

/* Truncates and saturates; NaN gives 0. Both bounds are exact in either float type. */
#define AETH_SATURATE_AS(To, B, From, V) \
    AETH_INLINE To##V To##V##_from_##From##V(From##V a) \
    { \
        AETH_TRUNCATE_SMALL##V(To, From); \
        const u##B top = ~(u##B)0 >> AETH_IS_SIGNED(To); \
        const From##V low = AETH_CONSTANT(From, V, (To)~top), zero = AETH_CONSTANT(From, V, 0); \
        const From##V high = AETH_CONSTANT(From, V, 2 * (From)((top >> 1) + 1)); \
        const From##V safe = select_##From##V(lt_##From##V(a, high), greater_##From##V(a, low), zero); \
        return select_##To##V(le_##From##V(high, a), AETH_CONSTANT(To, V, top), \
                              To##V##_within_##From##V(safe)); \
    }
#define AETH_SATURATE(To, ToBits, From, FromBits) \
    AETH_SATURATE_AS(To, ToBits, From, ) AETH_SATURATE_AS(To, ToBits, From, v)
AETH_EACH_TRUNCATION(AETH_SATURATE)

#endif
