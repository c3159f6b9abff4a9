#include "inputs.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Used with both signs. Functions of three arguments get the first FEW_SPECIALS. */
enum { FEW_SPECIALS = 10 };
/* clang-format off */
static const double specials[] = {
    0, INFINITY, NAN, 1, 0.5, 3, DBL_MAX, FLT_MAX, DBL_TRUE_MIN, FLT_TRUE_MIN,
    DBL_MIN, FLT_MIN, 0.25, 0.75, 1.5, 2, 2.5, 4, 5, 6, 8, 10, 27, 28, 40, 1000,
    0x1.fffffffffffffp-2, 0x1.fffffep-2, 0x1.fffffffffffffp-1, 0x1.fffffep-1, 0x1.0000000000001p0, 0x1.000002p0,
    /* The last odd integers, and where the methods change. */
    0x1p53 - 1, 0x1p53, 0x1p52 - 0.5, 0x1p24 - 1, 0x1p24, 0x1p23 - 0.5,
    0x1p-27, 0x1p-13, 0x1p17, 0x1p40, 0x1p60, 0x1p450, 0x1p-450, 0x1p50, 0x1p-50, 0x1p900, 0x1p-900,
    0x1p80, 0x1p-80, 0x1p-990, 0x1p-100, 0x1p1022, 0x1.8p1023, 0x1p126, 0x1.8p127,
    /* Overflow and underflow of exp, sinh, exp2, exp10 and erfc. */
    0x1.62e42fefa39efp9, 0x1.74910d52d3051p9, 0x1.633ce8fb9f87dp9, 1024, 1075, 0x1.34413509f79ffp8, 27.2,
    0x1.62e42ep6, 0x1.9fe368p6, 0x1.65a9f8p6, 128, 150, 0x1.344134p5,
    /* The double and the float that lie closest to a multiple of pi/2, and close ones of ordinary size. */
    6381956970095103 * 0x1p797, 16367173 * 0x1p72, 0x1.6c6cbc45dc8dep5, 0x1.f9cbe2p7, 1e22,
};
/* clang-format on */

/* SplitMix64. */
static uint64_t random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static double uniform(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(int64_t)(random_bits(state) >> 1) * 0x1p-63);
}

static double either_sign(uint64_t *state, double x)
{
    return random_bits(state) % 2 ? -x : x;
}

/* Every mantissa bit is random, and the exponent uniform from `low` up to `high`. */
static double spread(uint64_t *state, int low, int high)
{
    const double x = uniform(state, 1, 2);
    return either_sign(state, ldexp(x, low + (int)(random_bits(state) % (uint64_t)(high - low))));
}

static double near(uint64_t *state, double x, bool single)
{
    const double moved = x + x * spread(state, single ? -26 : -55, -3);
    return isnan(moved) ? NAN : moved; /* the sign of a computed NaN differs between architectures */
}

static int special_count(const math_function *function)
{
    return 2 * (function->arity == 3 ? FEW_SPECIALS : COUNT(specials));
}

static double special(uint64_t index)
{
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

int special_batches(const math_function *function)
{
    return (int)ceil(pow(special_count(function), function->arity) / BATCH);
}

/* Without long double, which differs between architectures. */
static double quarter_turns(double count)
{
    return fma(count, 0x1.921fb54442d18p0, count * 0x1.1a62633145c07p-54);
}

enum { KINDS = 12 };

static double argument(uint64_t *state, int kind, bool single)
{
    switch (kind) {
    case 0: return single ? spread(state, -150, 128) : spread(state, -1075, 1024);
    case 1: return spread(state, -60, 64);
    case 2: return spread(state, -8, 5);
    case 3:
    case 4: return spread(state, -2, 1);
    case 5: return uniform(state, -8, 8);
    case 6: return uniform(state, -40, 40);
    case 7: return uniform(state, -1, 1) * (single ? 155 : 1080);
    case 8: return near(state, either_sign(state, 1), single);
    case 9: return near(state, rint(uniform(state, -64, 64)) / 16, single);
    case 10: return near(state, special(random_bits(state) % (uint64_t)(2 * COUNT(specials))), single);
    default: return quarter_turns(rint(spread(state, 0, single ? 19 : 42)));
    }
}

/* Independent arguments would seldom give a power in range, or a slope near 1. */
static void relate(uint64_t *state, bool is_pow, bool single, double *first, double *second)
{
    if (is_pow) {
        const double power = uniform(state, -1, 1) * (single ? 150 : 1075) / log2(fabs(*first));
        if (*first < 0 && random_bits(state) % 2)
            *first = -*first;
        *second = *first < 0 ? rint(power) : power;
    } else {
        *second = *first * spread(state, -3, 3);
    }
}

void fill_batch(batch *points, const math_function *function, int64_t number)
{
    const bool is_pow = strcmp(function->name, "pow") == 0, is_special = number < special_batches(function);
    const uint64_t choices = (uint64_t)special_count(function);
    uint64_t state = (uint64_t)number << 32;
    for (int i = 0; i < BATCH; i++) {
        uint64_t combination = (uint64_t)number * BATCH + (uint64_t)i;
        /* Half of a batch has runs of one kind, which can avoid the rare paths. The rest mixes them. */
        const int kind = (int)((i < BATCH / 2 ? (uint64_t)(number + i / 128) : random_bits(&state)) % KINDS);
        for (int k = 0; k < function->arity; k++, combination /= choices)
            points->in[k][i] =
                is_special ? special(combination % choices) : argument(&state, kind, points->single);
        if (points->single)
            points->in[0][i] = (float)points->in[0][i];
        if (!is_special && function->arity == 2 && random_bits(&state) % 2)
            relate(&state, is_pow, points->single, &points->in[0][i], &points->in[1][i]);
        for (int k = 1; points->single && k < function->arity; k++)
            points->in[k][i] = (float)points->in[k][i];
    }
}

void evaluate_batch(batch *points, const math_function *function)
{
    static float in[3][BATCH], out[BATCH];
    if (!points->single) {
        function->of_type[0](BATCH, points->in, points->out);
        return;
    }
    for (int k = 0; k < function->arity; k++)
        for (int i = 0; i < BATCH; i++)
            in[k][i] = (float)points->in[k][i];
    function->of_type[1](BATCH, in, out);
    for (int i = 0; i < BATCH; i++)
        points->out[i] = out[i];
}
