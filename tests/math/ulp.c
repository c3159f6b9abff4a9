/* usage: math_ulp [--long] [NAME | NAME_f64 | NAME_f32]...
 *
 * Prints each function's worst error, and fails if one exceeds its bound. MPFR judges the special values,
 * the hard cases, the first random batch, and every later point that a quicker reference cannot clear.
 * --long takes every argument of a one-argument f32 function, and 1e8 points of the others.
 */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "oracle.h"

enum { QUICK_BATCHES = 16, LONG_BATCHES = 100000000 / BATCH + 1 };

typedef struct {
    const math_function *function;
    const oracle *truth;
    batch points;
    double worst, worst_at[3];
} survey;

static void judge(survey *run, int i)
{
    const double in[3] = {run->points.in[0][i], run->points.in[1][i], run->points.in[2][i]};
    const double error = ulp_error(run->truth, run->points.single, in, run->points.out[i]);
    if (error > run->worst) {
        run->worst = error;
        memcpy(run->worst_at, in, sizeof in);
    }
}

/* Whether `got` is within `limit` ULP of a reference. `gap` is their distance over the type's epsilon. */
static inline bool cleared(double got, double reference, double gap, bool single, double limit)
{
    if (isnan(reference))
        return isnan(got);
    if (!signbit(got) != !signbit(reference))
        return false;
    if (isinf(got) || isinf(reference))
        return got == (single ? (float)reference : reference);
    uint64_t bits;
    memcpy(&bits, &reference, sizeof bits);
    bits &= (uint64_t)0x7ff << 52;
    double binade;
    memcpy(&binade, &bits, sizeof binade);
    const double smallest = single ? FLT_MIN : DBL_MIN;
    return fabs(gap) <= limit * (binade > smallest ? binade : smallest);
}

static bool quickly_cleared(const survey *run, int i)
{
    const oracle *truth = run->truth;
    const batch *points = &run->points;
    if (!truth->quick_1 && !truth->quick_2)
        return false;
    const long double wanted = truth->quick_1 ? truth->quick_1(points->in[0][i])
                                              : truth->quick_2(points->in[0][i], points->in[1][i]);
    const long double gap = (points->out[i] - wanted) / (points->single ? FLT_EPSILON : DBL_EPSILON);
    const long double not_rounded_up = wanted * (1 - 0x1p-54L);
    return cleared(points->out[i], (double)not_rounded_up, (double)gap, points->single, run->worst);
}

static void sample(survey *run, int64_t random_batches)
{
    const int specials = special_batches(run->function);
    for (int64_t number = 0; number < specials + random_batches; number++) {
        fill_batch(&run->points, run->function, number);
        evaluate_batch(&run->points, run->function);
        for (int i = 0; i < BATCH; i++)
            if (number <= specials || !quickly_cleared(run, i))
                judge(run, i);
    }
}

static void try_hard_angles(survey *run)
{
    find_hard_angles(run->points.in[0], BATCH, run->points.single);
    evaluate_batch(&run->points, run->function);
    for (int i = 0; i < BATCH; i++)
        judge(run, i);
}

/* Here the quick reference is the f64 function, which is far quicker still and is checked by itself. */
static void exhaust(survey *run)
{
    static batch wide;
    for (uint64_t first = 0; first <= UINT32_MAX; first += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            const uint32_t bits = (uint32_t)first + (uint32_t)i;
            float x;
            memcpy(&x, &bits, sizeof x);
            wide.in[0][i] = run->points.in[0][i] = x;
        }
        evaluate_batch(&run->points, run->function);
        evaluate_batch(&wide, run->function);
        for (int i = 0; i < BATCH; i++) {
            const double got = run->points.out[i];
            if (!cleared(got, wide.out[i], (got - wide.out[i]) / FLT_EPSILON, true, run->worst))
                judge(run, i);
        }
    }
}

static bool within_bound(const math_function *function, bool single, bool is_long)
{
    static survey run;
    run = (survey){function, find_oracle(function->name), .points.single = single};
    if (!run.truth) {
        printf("%s has no oracle\n", function->name);
        return false;
    }
    const bool exhaustive = is_long && single && function->arity == 1;
    sample(&run, is_long && !exhaustive ? LONG_BATCHES : QUICK_BATCHES);
    if (run.truth->exact_1 == mpfr_sin || run.truth->exact_1 == mpfr_cos || run.truth->exact_1 == mpfr_tan)
        try_hard_angles(&run);
    if (exhaustive)
        exhaust(&run);

    const bool passed = run.worst <= run.truth->bound;
    printf("%-10s %s  bound %-3g  worst %.4f", function->name, single ? "f32" : "f64", run.truth->bound,
           run.worst);
    for (int k = 0; run.worst > 0 && k < function->arity; k++)
        printf("%s%a", k ? ", " : " at ", run.worst_at[k]);
    puts(passed ? "" : "  FAILED");
    fflush(stdout);
    return passed;
}

static bool is_named(const char *name, const char *suffix, char **names)
{
    const size_t length = strlen(name);
    for (; *names; names++)
        if (strncmp(*names, name, length) == 0 && (!(*names)[length] || strcmp(*names + length, suffix) == 0))
            return true;
    return false;
}

int main(int argc, char **argv)
{
    const bool is_long = argc > 1 && strcmp(argv[1], "--long") == 0;
    char **names = argv + 1 + is_long;
    int checked = 0, failed = 0;
    for (const math_function *function = math_tested; function->name; function++)
        for (int single = 0; single < 2; single++)
            if (!*names || is_named(function->name, single ? "_f32" : "_f64", names)) {
                checked++;
                failed += !within_bound(function, single, is_long);
            }
    if (!checked)
        fprintf(stderr, "usage: %s [--long] [NAME | NAME_f64 | NAME_f32]...\n", argv[0]);
    return checked && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
