/* sqrt_spread against the divider, on the inputs whose roots are hardest to round. usage: test_spread
 * [EFFORT] */
#include "math/spread.h"

#include <stdio.h>
#include <stdlib.h>

typedef unsigned __int128 u128;

static f64 pending[AETH_LANES];
static int pending_count;
static u64 checked;

/* Each input visits an even and an odd register, with other inputs beside it. */
static void check_pending(void)
{
    const boolv all = splat_boolv(true);
    for (int shift = 0; shift < AETH_LANES; shift += 8) {
        f64 inputs[AETH_LANES];
        u64 found[AETH_LANES], wanted[AETH_LANES];
        for (int lane = 0; lane < AETH_LANES; lane++)
            inputs[lane] = pending[(lane + shift) % AETH_LANES];
        const f64v x = read_f64v(inputs, all, true);
        write_u64v(found, bits_f64v(sqrt_spread_f64v(x)), all, true);
        write_u64v(wanted, bits_f64v(sqrt_f64v(x)), all, true);
        for (int lane = 0; lane < AETH_LANES; lane++) {
            const u64 infinity = (u64)0x7ff << 53;
            if (found[lane] == wanted[lane] || (found[lane] << 1 > infinity && wanted[lane] << 1 > infinity))
                continue;
            fprintf(stderr, "sqrt(%a) is %a, not %a\n", inputs[lane], from_bits_f64(wanted[lane]),
                    from_bits_f64(found[lane]));
            exit(EXIT_FAILURE);
        }
    }
}

static void check(u64 bits)
{
    checked++;
    pending[pending_count++] = from_bits_f64(bits);
    if (pending_count == AETH_LANES)
        check_pending();
    pending_count %= AETH_LANES;
}

static void check_around(u64 bits)
{
    for (u64 step = 0; step <= 4; step++)
        check(bits + step - 2);
}

static u64 next_random(void)
{
    static u64 state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
}

/* A root is near the midpoint m of two floats, an odd 54-bit number, when m^2 - k is a float for a small k.
 * That makes m a square root of k modulo 2^54, which exists for k = 1 modulo 8 and is found bit by bit. */
static u64 check_near_midpoints(i64 largest)
{
    u64 found = 0;
    for (i64 k = 1 - largest; k < largest; k += 8) {
        u64 root = 1;
        for (int bit = 3; bit < 55; bit++)
            root |= ((root * root - (u64)k) >> bit & 1) << (bit - 1);
        for (int sign = -1; sign <= 1; sign += 2) {
            const u64 top = (u64)1 << 53, midpoint = top | ((u64)sign * root & (top - 1));
            const u128 square = (u128)midpoint * midpoint - (u128)k;
            found += (u128)(f64)square == square;
            check_around(bits_f64((f64)square) + ((next_random() % 400 - 250) << 53));
        }
    }
    return found;
}

int main(int argc, char **argv)
{
    const i64 effort = argc > 1 ? strtol(argv[1], NULL, 10) : 1, largest = effort << 20;
    if (check_near_midpoints(largest) < (u64)largest / 8) {
        fprintf(stderr, "too few hard cases were constructed\n");
        return EXIT_FAILURE;
    }
    /* The estimate is least accurate where it steps, and it depends on at most 18 bits. */
    for (u64 step = 0; step < (u64)1 << 19; step++)
        check_around(bits_f64(1) + (step << 34));
    for (i64 k = 0; k < largest; k++) {
        const f64 short_root = (f64)(next_random() >> 38 | 1),
                  root = from_bits_f64(bits_f64(1) | next_random() >> 12);
        check_around(bits_f64(k % 2 ? short_root * short_root : root * root));
        check(bits_f64(1) + (next_random() >> 11));
    }
    /* Every binade of both signs, with zeros, subnormals, infinities and NaNs, alone and among ordinary
     * values. */
    for (u64 binade = 0; binade < 4096; binade++) {
        for (int k = 0; k < 2 * AETH_LANES; k++)
            check(binade << 52 | next_random() >> 12);
        for (u64 step = 0; step < 3; step++)
            for (int k = 0; k <= AETH_LANES; k++)
                check(k ? bits_f64(k) : (binade << 52) + step - 1);
    }
    printf("%llu roots agree, on %d lanes\n", (unsigned long long)checked, AETH_LANES);
    return 0;
}
