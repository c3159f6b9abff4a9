#include "oracle.h"

#include <math.h>

#include <mpfr.h>

enum { PRECISION = 2400 }; /* holds any sum of doubles */

static bool rounds_to(const mpfr_t sum, aeth_scalar scalar, double total)
{
    const double rounded = scalar == AETH_F32 ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
    return isnan(rounded) ? isnan(total) : rounded == total && !signbit(rounded) == !signbit(total);
}

/* Every term is cut off, towards zero, below the fourth 32-bit bin from the largest term's. */
static bool is_binned_sum(aeth_scalar scalar, const double *terms, int count, double largest, double total)
{
    const int unit =
        largest > 0 && isfinite(largest) ? ((ilogb(largest) + 1074) / 32 - 3) * 32 - 1074 : -1074;
    MPFR_DECL_INIT(sum, PRECISION);
    MPFR_DECL_INIT(term, 53);
    mpfr_set_zero(sum, 1);
    for (int k = 0; k < count; k++) {
        mpfr_set_d(term, terms[k], MPFR_RNDN);
        mpfr_mul_2si(term, term, -unit, MPFR_RNDN);
        mpfr_trunc(term, term);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_mul_2si(sum, sum, unit, MPFR_RNDN);
    return rounds_to(sum, scalar, total);
}

bool keeps_promise(aeth_policy policy, aeth_scalar scalar, const double *terms, int count, double total)
{
    MPFR_DECL_INIT(sum, PRECISION);
    mpfr_set_zero(sum, 1);
    long double magnitudes = 0;
    double largest = 0;
    for (int k = 0; k < count; k++) {
        mpfr_add_d(sum, sum, terms[k], MPFR_RNDN);
        magnitudes += fabs(terms[k]);
        largest = fmax(largest, fabs(terms[k]));
    }
    if (policy == AETH_EXACT)
        return rounds_to(sum, scalar, total);
    if (policy == AETH_BINNED && !is_binned_sum(scalar, terms, count, largest, total))
        return false;
    if (!isfinite(total)) /* only a partial sum that overflowed is an excuse */
        return policy == AETH_BINNED || !(magnitudes < (scalar == AETH_F32 ? 0x1p127 : 0x1p1023));

    const long double u = scalar == AETH_F32 ? 0x1p-24 : 0x1p-53, gamma = count * u / (1 - count * u);
    const long double rounding = u * fabsl(mpfr_get_ld(sum, MPFR_RNDN));
    const bool near_overflow = magnitudes >= (scalar == AETH_F32 ? 0x1p127 : 0x1p1023);
    const long double bound = policy == AETH_BINNED ? u * fabs(total) + count * 0x1p-96L * largest
                              : policy == AETH_COMPENSATED && !near_overflow
                                  ? rounding + gamma * gamma * magnitudes
                                  : gamma * magnitudes;
    mpfr_sub_d(sum, sum, total, MPFR_RNDN);
    return fabsl(mpfr_get_ld(sum, MPFR_RNDN)) <= bound;
}
