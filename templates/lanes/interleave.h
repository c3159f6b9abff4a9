/* Lane types as structs of registers. Independent registers advance together,
 * which hides the latency of long dependency chains.
 *
 * AETH_WAYS (1, 2, 4 or 8) registers hold a 64-bit type, half as many a 32-bit one: with one way,
 * the low half of a register, whose high half is never stored or tested.
 * Masks are laid out for types of AETH_MASK_BITS, and converted for the others.
 */
#ifndef AETH_LANES_INTERLEAVE_H
#if AETH_WAYS == 1 && AETH_MASK_BITS != 64
#error "AETH_WAYS 1 needs AETH_MASK_BITS 64"
#endif
#define AETH_LANES_INTERLEAVE_H

#include "lanes/registers.h"

#if defined(AETH_TARGET_X86)
#include "lanes/x86.h"
#endif

#if defined(AETH_TARGET_AVX512)
#include "lanes/avx512.h"
#elif defined(AETH_TARGET_AVX2)
#include "lanes/avx2.h"
#else
#include "lanes/neon.h"
#endif

#ifndef AETH_WAYS
#define AETH_WAYS 4
#elif AETH_WAYS < 4 && defined(AETH_TARGET_NEON)
#undef AETH_WAYS
#define AETH_WAYS 4
#endif
#ifndef AETH_MASK_BITS
#define AETH_MASK_BITS 64
#endif
#define AETH_LANES (AETH_WAYS * AETH_REGISTER_BYTES / 8)

/* AETH_WAYS_<bits>(F, ...) is F(0, ...), F(1, ...) for each register. Loops
 * would be unrolled too late for the structs to dissolve. */
#define AETH_FIRST_1(F, ...) F(0, __VA_ARGS__)
#define AETH_FIRST_2(F, ...) F(0, __VA_ARGS__), F(1, __VA_ARGS__)
#define AETH_FIRST_4(F, ...) AETH_FIRST_2(F, __VA_ARGS__), F(2, __VA_ARGS__), F(3, __VA_ARGS__)
#define AETH_FIRST_8(F, ...) \
    AETH_FIRST_4(F, __VA_ARGS__), F(4, __VA_ARGS__), F(5, __VA_ARGS__), F(6, __VA_ARGS__), F(7, __VA_ARGS__)
#if AETH_WAYS == 1
#define AETH_WAYS_64 AETH_FIRST_1
#define AETH_WAYS_32 AETH_FIRST_1
#elif AETH_WAYS == 2
#define AETH_WAYS_64 AETH_FIRST_2
#define AETH_WAYS_32 AETH_FIRST_1
#elif AETH_WAYS == 4
#define AETH_WAYS_64 AETH_FIRST_4
#define AETH_WAYS_32 AETH_FIRST_2
#else
#define AETH_WAYS_64 AETH_FIRST_8
#define AETH_WAYS_32 AETH_FIRST_4
#endif

/* A lane value whose register w is F(w, ...). */
#define AETH_BUILD(T, B, F, ...) ((T##v){{AETH_WAYS_##B(F, __VA_ARGS__)}})

#define AETH_LANE_TYPE(T, B) \
    typedef struct { \
        T##r r[(AETH_WAYS * (B) + 32) / 64]; \
    } T##v;
AETH_EACH_NUMBER(AETH_LANE_TYPE)

/* AETH_MASK_<bits>(m, w) suits register w of a type of that width, and
 * AETH_TEST_<bits>(F, ...) collects F(w, ...) over such registers. */
#if AETH_MASK_BITS == 64
typedef struct {
    mask64r r[AETH_WAYS];
} boolv;
#define AETH_OWN_MASK(op) op##_mask64r
#define AETH_MASK_WAYS AETH_WAYS_64
#define AETH_MASK_64(m, w) (m).r[w]
#if AETH_WAYS == 1
#define AETH_MASK_32(m, w) join_masks((m).r[0], splat_mask64r(false))
#define AETH_SPLIT_TEST(w, F, ...) low_mask(F(w, __VA_ARGS__))
#else
#define AETH_MASK_32(m, w) join_masks((m).r[2 * (w)], (m).r[2 * (w) + 1])
#define AETH_SPLIT_TEST(w, F, ...) low_mask(F(w, __VA_ARGS__)), high_mask(F(w, __VA_ARGS__))
#endif
#define AETH_TEST_64(F, ...) ((boolv){{AETH_WAYS_64(F, __VA_ARGS__)}})
#define AETH_TEST_32(F, ...) ((boolv){{AETH_WAYS_32(AETH_SPLIT_TEST, F, __VA_ARGS__)}})
#else
typedef struct {
    mask32r r[AETH_WAYS / 2];
} boolv;
#define AETH_OWN_MASK(op) op##_mask32r
#define AETH_MASK_WAYS AETH_WAYS_32
#define AETH_MASK_64(m, w) ((w) % 2 ? high_mask((m).r[(w) / 2]) : low_mask((m).r[(w) / 2]))
#define AETH_MASK_32(m, w) (m).r[w]
#define AETH_JOIN_TESTS(w, F, ...) join_masks(F(2 * (w), __VA_ARGS__), F(2 * (w) + 1, __VA_ARGS__))
#define AETH_TEST_64(F, ...) ((boolv){{AETH_WAYS_32(AETH_JOIN_TESTS, F, __VA_ARGS__)}})
#define AETH_TEST_32(F, ...) ((boolv){{AETH_WAYS_32(F, __VA_ARGS__)}})
#endif

/* Common choices of F, on operands named a, b and c. */
#define AETH_SAME(w, value) (value)
#define AETH_CALL_1(w, function) function(a.r[w])
#define AETH_CALL_2(w, function) function(a.r[w], b.r[w])
#define AETH_CALL_3(w, function) function(a.r[w], b.r[w], c.r[w])
#define AETH_INFIX(w, op) (a.r[w] op b.r[w])

/* Lifts op_<T>r from registers to lanes. */
#define AETH_LIFT(arity, op, T, B) \
    AETH_DEFINE_##arity(T##v, op##_##T##v, T##v, AETH_BUILD(T, B, AETH_CALL_##arity, op##_##T##r))

#endif
