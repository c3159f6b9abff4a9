#define _GNU_SOURCE /* exp10l */
#include "oracle.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { PRECISION = 128 };

static int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_sqrt(result, x, mode);
    return mpfr_ui_div(result, 1, result, mode);
}

static int exact_rsqrt_cube(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    exact_rsqrt(result, x, mode);
    return mpfr_div(result, result, x, mode);
}

#define EXACT_INTEGER(name, value) \
    static int exact_##name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) \
    { \
        return mpfr_set_d(result, value, mode); \
    }
EXACT_INTEGER(sign, mpfr_nan_p(x) ? 0 : mpfr_sgn(x))
EXACT_INTEGER(isnan, mpfr_nan_p(x) != 0)
EXACT_INTEGER(isinf, mpfr_inf_p(x) != 0)
EXACT_INTEGER(isfinite, mpfr_number_p(x) != 0)

static int exact_remainder(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    mpfr_fmod(result, x, y, mode);
    if (mpfr_zero_p(result))
        return mpfr_copysign(result, result, y, mode);
    return !mpfr_signbit(x) == !mpfr_signbit(y) ? 0 : mpfr_add(result, result, y, mode);
}

static int exact_clip(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr low, mpfr_srcptr high, mpfr_rnd_t mode)
{
    if (mpfr_nan_p(low) || mpfr_nan_p(high))
        return mpfr_set_d(result, NAN, mode);
    const mpfr_srcptr raised = mpfr_less_p(x, low) ? low : x;
    return mpfr_set(result, mpfr_greater_p(raised, high) ? high : raised, mode);
}

/* clang-format off */
#define UNARY(name) {#name, 1, .exact_1 = mpfr_##name, .quick_1 = name##l}
#define BINARY(name) {#name, 1, .exact_2 = mpfr_##name, .quick_2 = name##l}
static const oracle oracles[] = {
    UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(cbrt),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), UNARY(sinh), UNARY(cosh),
    UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh), UNARY(erf), UNARY(erfc), UNARY(exp10),
    BINARY(pow), BINARY(hypot), BINARY(atan2),
    {"sincos_sin", 1, .exact_1 = mpfr_sin, .quick_1 = sinl},
    {"sincos_cos", 1, .exact_1 = mpfr_cos, .quick_1 = cosl},
    {"sqrt", 0.5, .exact_1 = mpfr_sqrt, .quick_1 = sqrtl},
    {"rsqrt", 1.5, .exact_1 = exact_rsqrt},
    {"rsqrt_cube", 3, .exact_1 = exact_rsqrt_cube},
    {"floor", 0, .exact_1 = mpfr_rint_floor},
    {"ceil", 0, .exact_1 = mpfr_rint_ceil},
    {"trunc", 0, .exact_1 = mpfr_rint_trunc},
    {"round", 0, .exact_1 = mpfr_rint_round},
    {"rint", 0, .exact_1 = mpfr_rint_roundeven},
    {"abs", 0, .exact_1 = mpfr_abs},
    {"sign", 0, .exact_1 = exact_sign},
    {"isnan", 0, .exact_1 = exact_isnan},
    {"isinf", 0, .exact_1 = exact_isinf},
    {"isfinite", 0, .exact_1 = exact_isfinite},
    {"fmod", 0, .exact_2 = mpfr_fmod},
    {"remainder", 0.5, .exact_2 = exact_remainder},
    {"copysign", 0, .exact_2 = mpfr_copysign},
    {"fdim", 0.5, .exact_2 = mpfr_dim},
    {"min", 0, .exact_2 = mpfr_min},
    {"max", 0, .exact_2 = mpfr_max},
    {"fma", 0.5, .exact_3 = mpfr_fma},
    {"clip", 0, .exact_3 = exact_clip},
};
/* clang-format on */

const oracle *find_oracle(const char *name)
{
    for (size_t k = 0; k < sizeof oracles / sizeof *oracles; k++)
        if (strcmp(oracles[k].name, name) == 0)
            return &oracles[k];
    return NULL;
}

/* Infinity counts as the power of two after the largest float, and so does any exact result beyond that. */
static double distance(mpfr_ptr wanted, double got, bool single)
{
    const int bits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int lowest = single ? FLT_MIN_EXP : DBL_MIN_EXP, highest = single ? FLT_MAX_EXP : DBL_MAX_EXP;
    const mpfr_exp_t exponent = mpfr_get_exp(wanted);
    if (exponent > highest)
        return isinf(got) ? 0 : INFINITY;
    MPFR_DECL_INIT(value, PRECISION);
    if (isinf(got))
        mpfr_set_si_2exp(value, got < 0 ? -1 : 1, highest, MPFR_RNDN);
    else
        mpfr_set_d(value, got, MPFR_RNDN);
    mpfr_sub(value, value, wanted, MPFR_RNDN);
    mpfr_mul_2si(value, value, bits - (exponent < lowest ? lowest : exponent), MPFR_RNDN);
    return fabs(mpfr_get_d(value, MPFR_RNDN));
}

double ulp_error(const oracle *truth, bool single, const double in[3], double got)
{
    MPFR_DECL_INIT(a, DBL_MANT_DIG);
    MPFR_DECL_INIT(b, DBL_MANT_DIG);
    MPFR_DECL_INIT(c, DBL_MANT_DIG);
    MPFR_DECL_INIT(wanted, PRECISION);
    mpfr_set_d(a, in[0], MPFR_RNDN);
    mpfr_set_d(b, in[1], MPFR_RNDN);
    mpfr_set_d(c, in[2], MPFR_RNDN);
    mpfr_setsign(b, b, signbit(in[1]), MPFR_RNDN); /* copysign reads a NaN's */
    if (truth->exact_1)
        truth->exact_1(wanted, a, MPFR_RNDN);
    else if (truth->exact_2)
        truth->exact_2(wanted, a, b, MPFR_RNDN);
    else
        truth->exact_3(wanted, a, b, c, MPFR_RNDN);

    if (mpfr_nan_p(wanted) || isnan(got))
        return mpfr_nan_p(wanted) && isnan(got) ? 0 : INFINITY;
    if (!mpfr_signbit(wanted) != !signbit(got))
        return INFINITY;
    if (!mpfr_regular_p(wanted))
        return mpfr_cmp_d(wanted, got) == 0 ? 0 : INFINITY;
    return distance(wanted, got, single);
}

/* m * 2^e is near a multiple of pi/2 when m is a denominator in the continued fraction of 2^e * 2/pi. */
void find_hard_angles(double angles[], int count, bool single)
{
    const int bits = single ? FLT_MANT_DIG : DBL_MANT_DIG, binades = single ? FLT_MAX_EXP : DBL_MAX_EXP;
    MPFR_DECL_INIT(right_angle, DBL_MAX_EXP + 2 * PRECISION);
    MPFR_DECL_INIT(rest, DBL_MAX_EXP + 2 * PRECISION);
    mpfr_const_pi(right_angle, MPFR_RNDN);
    mpfr_div_2ui(right_angle, right_angle, 1, MPFR_RNDN);
    for (int binade = 0, each = count / binades; binade < binades; binade++) {
        const int exponent = binade + 1 - bits;
        mpfr_d_div(rest, ldexp(1, exponent), right_angle, MPFR_RNDN);
        double previous = 0, denominator = 1;
        for (int found = 0; denominator < ldexp(1, bits); found++) {
            angles[binade * each + found % each] =
                ldexp(denominator, exponent); /* the last are the closest */
            mpfr_frac(rest, rest, MPFR_RNDN);
            mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
            const double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * denominator + previous;
            previous = denominator;
            denominator = next;
        }
    }
}
