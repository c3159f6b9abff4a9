/* aether_band.h and <aether/bands.h>: the format, casts, comparisons, exact results and the range. */
#include "aether_band.h"

#include <math.h>

#include "../planes/check.h"

enum { TRIALS = 50000 };

static const aeth_band_format plain = {0}, escaping = {.escape = true};

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 32;
}

/* A random number of random bits, so that ties and carries are common. */
static int64_t random_integer(int bits)
{
    const int length = 1 + (int)(random_bits() % (uint64_t)bits),
              zeros = (int)(random_bits() % (uint64_t)length);
    const int64_t size =
        (int64_t)(random_bits() >> (64 - length) >> zeros << zeros) - (int64_t)(random_bits() % 2);
    return random_bits() % 2 ? -size : size;
}

static aeth_band load(double x)
{
    uint64_t cell = 0;
    CHECK(aeth_encode_bands(&cell, &x, 1, plain) == AETH_OK);
    return aeth_band_unpack(cell);
}

static long double value_of(aeth_band a)
{
    return (long double)a.hi + a.lo + a.tail;
}

static void golden_words(void)
{
    static const struct {
        double value;
        uint64_t word;
    } golden[] =
        {
            {1, 0x3F80000000000000},
            {-2.5, 0xC020000000000000},
            {0x1.0000000000001p0, 0x3F80000000000008},
            {-0x1.fffffffffffffp0, 0xBFFFFFFFFFFFFFF8},
            {0x1.921fb54442d18p1, 0x40490FDAA22168C0},
            {-0.1, 0xBDCCCCCCCCCCCCD0},
            {-0x1.23456789abcdep10, 0xC491A2B3C4D5E6F0},
            {1.32712440018e20, 0x60E63829A1C88738},
            {1e-15, 0x26901D7CF73AB0B0},
            {-149597870700, 0xD20B52E969B00000},
            {0x1p-94, 0x1080000000000000},
            {0x1.fffffffffffffp125, 0x7E7FFFFFFFFFFFF8},
            {INFINITY, 0x7FFFF00000000000},
            {-INFINITY, 0xFFFFF00000000000},
            {NAN, 0x7FFFF80000000000},
            {0, 0},
            {-0.0, 0x8000000000000000},
        },
      escaped[] = {{0x1p126, 0x7F80000000000000}, {-1e-30, 0x800064484BFEEBC3}, {1e300, 0x7FB667E43C880076}};
    uint64_t word;
    double back;
    for (int k = 0; k < LENGTH(golden); k++) {
        for (int escape = 0; escape < 2; escape++) {
            const aeth_band_format format = escape ? escaping : plain;
            CHECK(aeth_encode_bands(&word, &golden[k].value, 1, format) == AETH_OK && word == golden[k].word);
            CHECK(aeth_decode_bands(&back, &word, 1, format) == AETH_OK &&
                  bits_f64(back) == bits_f64(golden[k].value));
        }
        CHECK(aeth_band_pack(aeth_band_unpack(word)) == word);
        CHECK(aeth_band_pack(aeth_band_from_f64(back)) == word);
        CHECK(isnan(back) || bits_f64(aeth_band_to_f64(aeth_band_unpack(word))) == bits_f64(back));
    }
    for (int k = 0; k < LENGTH(escaped); k++) {
        CHECK(aeth_encode_bands(&word, &escaped[k].value, 1, plain) == AETH_ERROR_ARGUMENT);
        CHECK(aeth_encode_bands(&word, &escaped[k].value, 1, escaping) == AETH_OK && word == escaped[k].word);
        CHECK(aeth_decode_bands(&back, &word, 1, escaping) == AETH_OK &&
              fabs(back / escaped[k].value - 1) <= 0x1p-45);
    }
}

static void raw_bits(void)
{
    const struct {
        int x, y;
    } texel = {(int)0xA22168C0, 0x40490FDA};
    const aeth_band pi = aeth_band_unpack(AETH_BAND_CELL_OF_TEXEL(texel));
    CHECK(pi.hi == 0x1.921fb4p1F && pi.lo == 0x1.4442dp-23F && pi.tail == 0x1.8p-47F);
    uint32_t limbs[3];
    aeth_band_to_limb_bits(pi, limbs);
    CHECK(limbs[0] == 0x40490FDA && limbs[1] == 0x34222168 && limbs[2] == 0x28400000);
    CHECK(value_of(aeth_band_from_limb_bits(limbs)) == 0x1.921fb54442d18p1);

    const uint64_t zero = aeth_band_pack(load(0)), minus_zero = aeth_band_pack(load(-0.0)),
                   nan = aeth_band_pack(load(-NAN));
    CHECK(zero != minus_zero && aeth_band_cells_equal(zero, minus_zero));
    CHECK(nan == aeth_band_pack(aeth_band_div(load(0), load(0))) && !aeth_band_cells_equal(nan, nan));
    CHECK(!aeth_band_cells_equal(0x3F80000000000000, 0x3F80000000000001));
    CHECK(AETH_BAND_BITS == 53);

    /* Ties go to even, and the last place halves below a power of two. */
    CHECK(aeth_band_pack((aeth_band){1, 0x1p-56F, 0}) == 0x3F80000000000000);
    CHECK(aeth_band_pack((aeth_band){1, 0x1p-30F, 0x3p-56F}) == 0x3F80000002000002);
    CHECK(aeth_band_pack((aeth_band){1, 0, -0x1p-56F}) == 0x3F7FFFFFFFFFFFFF);
    for (int k = 0; k < TRIALS; k++) {
        const uint64_t fraction = (uint64_t)random_integer(55) % ((uint64_t)1 << 55),
                       field = 33 + random_bits() % 220;
        const aeth_band a = aeth_band_unpack(field << 55 | fraction);
        CHECK(value_of(a) == ldexpl(0x1p55L + fraction, (int)field - 127 - 55));
        CHECK(aeth_band_pack(aeth_band_add(a, load(0))) == (field << 55 | fraction));
        CHECK(aeth_band_to_f32(a) == (float)value_of(a) && aeth_band_to_f64(a) == (double)value_of(a));
    }
}

static void arrays(void)
{
    enum { COUNT = 1000 };
    static double values[COUNT], back[COUNT];
    static uint64_t cells[COUNT];
    const aeth_band_format biased = {.bias = 300};
    for (int k = 0; k < COUNT; k++)
        values[k] = k == 700 ? INFINITY : ldexp((double)random_integer(53), 250);
    CHECK(aeth_encode_bands(cells, values, COUNT, biased) == AETH_OK &&
          aeth_decode_bands(back, cells, COUNT, biased) == AETH_OK);
    for (int k = 0; k < COUNT; k++) {
        CHECK(back[k] == values[k]);
        CHECK(aeth_band_to_f64(aeth_band_ldexp(aeth_band_unpack(cells[k]), 50)) == ldexp(values[k], -250));
    }

    const uint64_t first = cells[0];
    values[0] = 0x1.234p300;
    values[613] = 1;
    values[900] = 0x1p426;
    CHECK(aeth_encode_bands(cells, values, COUNT, biased) == AETH_ERROR_ARGUMENT && cells[0] == first);
    CHECK(strcmp(aeth_last_error(), "element 613 is 1, outside a band's range of 2^206 up to 2^426") == 0);
    CHECK(aeth_encode_bands(cells, (double[]){0x1p-1074}, 1, escaping) == AETH_ERROR_ARGUMENT);
    CHECK(aeth_encode_bands(cells, values, 1, (aeth_band_format){.bias = 801}) == AETH_ERROR_ARGUMENT);
    CHECK(aeth_decode_bands(NULL, cells, 1, plain) == AETH_ERROR_ARGUMENT);
    CHECK(aeth_decode_bands(NULL, NULL, 0, plain) == AETH_OK);
}

static void integers(void)
{
    for (int k = 0; k < TRIALS; k++) {
        const int64_t wide = random_integer(63), n = random_integer(30), d = random_integer(23) | 1;
        CHECK(value_of(aeth_band_from_i64(wide)) == wide &&
              value_of(aeth_band_from_u64((uint64_t)wide)) == (uint64_t)wide);
        CHECK(value_of(aeth_band_from_i32((int32_t)wide)) == (int32_t)wide &&
              value_of(aeth_band_from_u32((uint32_t)wide)) == (uint32_t)wide);
        const double x = ldexp((double)random_integer(53), (int)(random_bits() % 80) - 60);
        CHECK(aeth_band_to_i64(load(x)) == i64_from_f64(x) && aeth_band_to_u64(load(x)) == u64_from_f64(x));
        CHECK(aeth_band_to_i32(load(x)) == i32_from_f64(x) && aeth_band_to_u32(load(x)) == u32_from_f64(x));

        /* Results that fit are exact, whichever limbs hold the operands. */
        const aeth_band product = aeth_band_mul(aeth_band_from_i64(n), load((double)d)),
                        root = load((double)(n % (1 << 26)));
        CHECK(aeth_band_eq(product, load((double)(n * d))));
        CHECK(aeth_band_eq(aeth_band_div(product, load((double)n)), load((double)d)) || n == 0);
        CHECK(aeth_band_eq(aeth_band_div(load((double)(n * d)), load((double)d)), load((double)n)));
        CHECK(aeth_band_eq(aeth_band_sqrt(aeth_band_square(root)), aeth_band_abs(root)));
    }
    CHECK(aeth_band_to_i64(load(NAN)) == 0 && aeth_band_to_i32(load(-INFINITY)) == INT32_MIN);
    int64_t power = 1;
    for (int k = 0; k <= 15; k++, power *= 10) {
        const aeth_band exponent = load(k), exact = load((double)power);
        CHECK(aeth_band_eq(aeth_band_pow(load(10), exponent), exact) &&
              aeth_band_eq(aeth_band_exp10(exponent), exact));
        CHECK(aeth_band_eq(aeth_band_log10(exact), exponent) &&
              aeth_band_eq(aeth_band_cbrt(load(k * k * k)), exponent));
        CHECK(aeth_band_eq(aeth_band_log2(aeth_band_exp2(load(7 * k))), load(7 * k)));
    }
}

static void comparisons(void)
{
    /* The leading limbs are in the opposite order. */
    const aeth_band low = {0x1.000002p0F, -0x1p-24F, -0x1p-50F}, high = {1, 0x1p-24F, 0};
    CHECK(aeth_band_lt(low, high) && !aeth_band_le(high, low) && !aeth_band_eq(low, high));
    CHECK(aeth_band_fmin(high, low).hi == low.hi && aeth_band_fmax(high, low).hi == high.hi);
    CHECK(aeth_band_eq(high, (aeth_band){0x1.000002p0F, -0x1p-24F, 0}));

    const double values[] = {-INFINITY,           -0x1p125, -1, -0.0, 0, 0x1p-94, 1,
                             0x1.0000000000001p0, INFINITY, NAN};
    for (int j = 0; j < LENGTH(values); j++) {
        for (int k = 0; k < LENGTH(values); k++) {
            const double x = values[j], y = values[k];
            CHECK(aeth_band_lt(load(x), load(y)) == (x < y) && aeth_band_le(load(x), load(y)) == (x <= y));
            CHECK(aeth_band_eq(load(x), load(y)) == (x == y));
        }
    }
}

/* Or cross(v, v) would not be zero. */
static void symmetry(void)
{
    aeth_band a = load(1), b = a;
    for (int k = 0; k < TRIALS; k++) {
        const aeth_band c = a;
        a = aeth_band_div(b,
                          aeth_band_sqrt(aeth_band_abs(aeth_band_add(aeth_band_square(b), load(k + 0.1)))));
        b = aeth_band_mul(load((double)(random_integer(53) | 1)), load(1e-9));
        CHECK(aeth_band_eq(aeth_band_add(a, b), aeth_band_add(b, a)));
        CHECK(aeth_band_eq(aeth_band_mul(a, b), aeth_band_mul(b, a)));
        CHECK(aeth_band_eq(aeth_band_fma(a, b, c), aeth_band_fma(b, a, c)));
        CHECK(aeth_band_eq(aeth_band_square(a), aeth_band_mul(a, a)));
    }
}

static void range(void)
{
    const double mu = 1.32712440018e20, neptune = 4.5e12;
    const aeth_band r = load(neptune), cube = aeth_band_mul(aeth_band_square(r), r);
    CHECK(!aeth_band_is_huge(cube));
    CHECK(fabsl(value_of(aeth_band_div(load(mu), cube)) / (mu / powl(neptune, 3)) - 1) < 0x1p-58);

    CHECK(aeth_band_is_huge(aeth_band_square(load(mu))) &&
          aeth_band_is_huge(aeth_band_mul(load(0x1p125), load(4))));
    CHECK(!aeth_band_is_huge(load(NAN)) && !aeth_band_is_ordinary(load(INFINITY)) &&
          !aeth_band_is_ordinary(load(-0.0)));
    CHECK(!aeth_band_is_tiny(load(0x1p-94)) && aeth_band_is_tiny(aeth_band_square(load(1e-15))));

    /* What has underflowed still serves as an operand. */
    const aeth_band faint = aeth_band_mul(load(0x3p-70), load(0x1p-70));
    CHECK(aeth_band_is_ordinary(faint) && value_of(aeth_band_unpack(aeth_band_pack(faint))) == 0x3p-140L);
    CHECK(value_of(aeth_band_div(faint, faint)) == 1);
    CHECK(fabsl(value_of(aeth_band_log(faint)) - logl(0x3p-140L)) < 1e-15);
}

/* No limb may grow from one operation to the next. */
static void long_chains(void)
{
    const aeth_band factor = load(0x1.000001ffffffep0);
    aeth_band product = load(1), quotient = load(1), sum = load(0);
    for (int k = 0; k < 1 << 18; k++) {
        product = aeth_band_mul(product, factor);
        quotient = aeth_band_div(quotient, factor);
        sum = aeth_band_add(sum, factor);
    }
    const long double power = powl(value_of(factor), 1 << 18);
    CHECK(fabsl(value_of(product) / power - 1) < 0x1p-49 && fabsl(value_of(quotient) * power - 1) < 0x1p-49);
    CHECK(fabsl(value_of(sum) / value_of(factor) / (1 << 18) - 1) < 0x1p-53);
    CHECK(fabsf(product.tail) < 0x1p-40F && fabsf(quotient.tail) < 0x1p-40F);
}

/* Threads race into one slot. The large terms cancel, and a plain sum would lose the rest among them. */
static double raced_total(aeth_policy policy, double large)
{
    uint64_t lanes[AETH_EXACT_WORDS];
    const aeth_plane_band8 plane = {lanes, 1, 1, 1, policy};
    const uint64_t terms[] = {aeth_band_pack(load(large)), aeth_band_pack(load(0.375)),
                              aeth_band_pack(load(-large)), aeth_band_pack(load(-0.125))};
    aeth_clear_sample_band8(plane, 0);
#pragma omp parallel for num_threads(3)
    for (int k = 0; k < 4000; k++)
        aeth_accumulate_band8(plane, 0, 0, terms[k % 4]);
    return aeth_band_to_f64(aeth_band_unpack(aeth_delivered_band8(plane, 0, 0)));
}

int main(void)
{
    golden_words();
    raw_bits();
    arrays();
    integers();
    comparisons();
    symmetry();
    range();
    long_chains();
    CHECK(raced_total(AETH_COMPENSATED, 1e20) == 250 && raced_total(AETH_ATOMIC, 1e9) == 250);
    CHECK(raced_total(AETH_BINNED, 1e20) == 250 && raced_total(AETH_EXACT, 1e37) == 250);
    CHECK(raced_total(AETH_MIN, 1e20) == -1e20 && raced_total(AETH_MAX, 1e20) == 1e20 &&
          raced_total(AETH_MIN_ABS, 1e20) == 0.125);
    return EXIT_SUCCESS;
}
