/* usage: band_ulp [BATCHES [NAME]]
 *
 * Prints each function's worst error against MPFR, in ULP of a double, from doubles through cells back to
 * doubles. Fails if one exceeds its bound. Below the range, an ULP stays what it is at 2^-94.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../math/oracle.h"
#include "points.h"

enum { QUICK_BATCHES = 3, PRECISION = 192 };

static int exact_square(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    return mpfr_sqr(result, x, mode);
}

/* The functions that the math library lacks, or whose bound is not 2 ULP or exactness. */
static const oracle own_oracles[] = {
    {"add", 1, .exact_2 = mpfr_add},        {"sub", 1, .exact_2 = mpfr_sub},
    {"mul", 1, .exact_2 = mpfr_mul},        {"div", 1, .exact_2 = mpfr_div},
    {"square", 1, .exact_1 = exact_square}, {"neg", 0, .exact_1 = mpfr_neg},
    {"sqrt", 1, .exact_1 = mpfr_sqrt},      {"exact_fma", 2, .exact_3 = mpfr_fma},
};

static oracle oracle_of(const char *name)
{
    for (size_t k = 0; k < sizeof own_oracles / sizeof *own_oracles; k++)
        if (strcmp(own_oracles[k].name, name) == 0)
            return own_oracles[k];
    oracle shared = *find_oracle(name);
    shared.bound = shared.bound > 0 ? 2 : 0;
    return shared;
}

static long double exact_value(const oracle *truth, const double in[3])
{
    MPFR_DECL_INIT(a, PRECISION);
    MPFR_DECL_INIT(b, PRECISION);
    MPFR_DECL_INIT(c, PRECISION);
    mpfr_set_d(a, in[0], MPFR_RNDN);
    mpfr_set_d(b, in[1], MPFR_RNDN);
    mpfr_set_d(c, in[2], MPFR_RNDN);
    MPFR_DECL_INIT(exact, PRECISION);
    if (truth->exact_1)
        truth->exact_1(exact, a, MPFR_RNDN);
    else if (truth->exact_2)
        truth->exact_2(exact, a, b, MPFR_RNDN);
    else
        truth->exact_3(exact, a, b, c, MPFR_RNDN);
    return mpfr_get_ld(exact, MPFR_RNDN);
}

static double band_error(const oracle *truth, const double in[3], double got)
{
    const double plain = ulp_error(truth, false, in, got);
    if (plain <= 0.5 || isnan(got))
        return plain;
    const long double exact = exact_value(truth, in);
    if (isinf(got))
        return exact / copysign(0x1p127, got) > 1 - 0x1p-23 ? 0 : INFINITY;

    /* The quick multiply-add is judged as if its result were at least 2^-10 of its product. */
    const double least = strcmp(truth->name, "fma") == 0 ? fabs(in[0] * in[1]) * 0x1p-10 : 0;
    if (least > 0x1p-94 && fabsl(exact) < least)
        return (double)(fabsl(got - exact) / least * 0x1p52);
    if (fabsl(exact) < 0x1p-94) /* with the right sign, unless a cancellation went below every float */
        return isfinite(plain) || truth->exact_3 ? (double)(fabsl(got - exact) * 0x1p146) : plain;

    return plain;
}

typedef struct {
    oracle truth;
    double worst, worst_at[3];
} survey;

static void judge(survey *run, band_batch *points, const math_function *function)
{
    evaluate_band_batch(points, function);
    for (int i = 0; i < BATCH; i++) {
        const double in[3] = {points->doubles.in[0][i], points->doubles.in[1][i], points->doubles.in[2][i]};
        const double error = band_error(&run->truth, in, points->doubles.out[i]);
        if (error > run->worst) {
            run->worst = error;
            memcpy(run->worst_at, in, sizeof in);
        }
    }
}

static bool within_bound(const math_function *function, long batches)
{
    static band_batch points;
    survey run = {.truth = oracle_of(function->name)};
    for (int64_t number = 0; number < special_batches(function) + batches; number++) {
        fill_band_batch(&points, function, number);
        judge(&run, &points, function);
    }
    if (run.truth.exact_1 == mpfr_sin || run.truth.exact_1 == mpfr_cos || run.truth.exact_1 == mpfr_tan) {
        double *angles = points.doubles.in[0];
        find_hard_angles(angles, BATCH, false);
        for (int i = 0; i < BATCH; i++)
            angles[i] = fabs(angles[i]) < 0x1p126 ? angles[i] : 1;
        judge(&run, &points, function);
    }

    const bool passed = run.worst <= run.truth.bound;
    printf("%-10s  bound %g  worst %.3f", function->name, run.truth.bound, run.worst);
    for (int k = 0; run.worst > 0 && k < function->arity; k++)
        printf("%s%a", k ? ", " : " at ", run.worst_at[k]);
    puts(passed ? "" : "  FAILED");
    return passed;
}

int main(int argc, char **argv)
{
    const long batches = argc > 1 ? strtol(argv[1], NULL, 10) : QUICK_BATCHES;
    int checked = 0, failed = 0;
    for (const math_function *function = math_portable; function->name; function++) {
        if (argc < 3 || strcmp(argv[2], function->name) == 0) {
            checked++;
            failed += !within_bound(function, batches);
        }
    }
    return checked && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
