/* What each function should return. */
#ifndef MATH_ORACLE_H
#define MATH_ORACLE_H

#include <stdbool.h>

#include <mpfr.h>

typedef struct {
    const char *name;
    double bound; /* in ULP */
    int (*exact_1)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*exact_2)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*exact_3)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    long double (*quick_1)(long double); /* the C library's, where MPFR is slow */
    long double (*quick_2)(long double, long double);
} oracle;

const oracle *find_oracle(const char *name);

/* By MPFR. Infinite if `got` has the wrong sign, or misses a zero, infinity or NaN that is exact. */
double ulp_error(const oracle *truth, bool single, const double in[3], double got);

/* Fills `angles` with floats of every size that lie extremely close to multiples of pi/2. */
void find_hard_angles(double angles[], int count, bool single);

#endif
