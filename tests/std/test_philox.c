/* Philox4x32-10 against the known answers that its authors publish with Random123. */
#include "random.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    u32 counter[4], key[2], block[4];
} answers[] = {
    {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff},
     {0xffffffff, 0xffffffff},
     {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};
enum { ANSWERS = sizeof answers / sizeof *answers };

static u64 joined(const u32 words[2])
{
    return words[0] | (u64)words[1] << 32;
}

static u64v loaded(const u64 lanes[AETH_LANES])
{
    return read_u64v(lanes, splat_boolv(true), true);
}

/* Neighbouring lanes get different vectors, starting from `first`. */
static int count_wrong_lanes(int first)
{
    u64 seed[AETH_LANES], sample[AETH_LANES], draw[AETH_LANES], low[AETH_LANES], high[AETH_LANES];
    for (int lane = 0; lane < AETH_LANES; lane++) {
        const int k = (first + lane) % ANSWERS;
        seed[lane] = joined(answers[k].key);
        draw[lane] = joined(answers[k].counter);
        sample[lane] = joined(answers[k].counter + 2);
    }
    unpack_u64v(low, random_low_u64v(loaded(seed), loaded(sample), loaded(draw)));
    unpack_u64v(high, random_high_u64v(loaded(seed), loaded(sample), loaded(draw)));

    int wrong = 0;
    for (int lane = 0; lane < AETH_LANES; lane++) {
        const u32 *block = answers[(first + lane) % ANSWERS].block;
        if (low[lane] != joined(block) || high[lane] != joined(block + 2)) {
            printf("lane %d gives %016" PRIx64 " %016" PRIx64 "\n", lane, low[lane], high[lane]);
            wrong++;
        }
    }
    return wrong;
}

int main(void)
{
    int wrong = 0;
    for (int first = 0; first < ANSWERS; first++)
        wrong += count_wrong_lanes(first);
    return wrong != 0;
}
