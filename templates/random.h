/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits from three integers.
 *
 * The key is `seed`, and the counter is sample * 2^64 + draw, low words first.
 * Test: tests/std/test_philox.c
 */
#ifndef AETH_RANDOM_H
#define AETH_RANDOM_H

#include "lanes.h"

/* The full product of a 32-bit factor and each lane's low half. */
#if defined(AETH_X86)
#define AETH_LOW_PRODUCT(w, factor) \
    ((u64r)AETH_X86(mul_epu32)((x86_integers)a.r[w], (x86_integers)((u64r){0} + (factor))))
AETH_INLINE u64v philox_product(u64v a, u32 factor)
{
    return AETH_BUILD(u64, 64, AETH_LOW_PRODUCT, factor);
}
#else
AETH_INLINE u64v philox_product(u64v a, u32 factor)
{
    return mul_u64v(bit_and_u64v(a, splat_u64v(UINT32_MAX)), splat_u64v(factor));
}
#endif

/* Each 32-bit word has a 64-bit lane, whose high half is junk that no step lets
 * into a low half. That saves all masking and shuffling between the rounds. */
typedef struct {
    u64v word[4], key[2];
} philox_state;

AETH_DEFINE_1(u64v, philox_high_half, u64v, shr_u64v(a, splat_u64v(32)))
AETH_DEFINE_2(u64v, philox_joined, u64v,
              bit_or_u64v(bit_and_u64v(a, splat_u64v(UINT32_MAX)), shl_u64v(b, splat_u64v(32))))
AETH_DEFINE_3(u64v, philox_mixed, u64v, bit_xor_u64v(philox_high_half(a), bit_xor_u64v(b, c)))

AETH_INLINE philox_state philox_round(philox_state s)
{
    const u64v first = philox_product(s.word[0], 0xd2511f53), second = philox_product(s.word[2], 0xcd9e8d57);
    const philox_state next = {
        {philox_mixed(second, s.word[1], s.key[0]), second, philox_mixed(first, s.word[3], s.key[1]), first},
        {add_u64v(s.key[0], splat_u64v(0x9e3779b9)), add_u64v(s.key[1], splat_u64v(0xbb67ae85))}};
    return next;
}

AETH_INLINE philox_state philox_five_rounds(philox_state s)
{
    return philox_round(philox_round(philox_round(philox_round(philox_round(s)))));
}

/* No loop, so that the C compiler shares one block between its two halves. */
AETH_INLINE philox_state philox_block(u64v seed, u64v sample, u64v draw)
{
    const philox_state start = {{draw, philox_high_half(draw), sample, philox_high_half(sample)},
                                {seed, philox_high_half(seed)}};
    return philox_five_rounds(philox_five_rounds(start));
}

AETH_INLINE u64v random_low_u64v(u64v seed, u64v sample, u64v draw)
{
    const philox_state block = philox_block(seed, sample, draw);
    return philox_joined(block.word[0], block.word[1]);
}

AETH_INLINE u64v random_high_u64v(u64v seed, u64v sample, u64v draw)
{
    const philox_state block = philox_block(seed, sample, draw);
    return philox_joined(block.word[2], block.word[3]);
}

#endif
