/* What MPFR says of a sum. */
#ifndef PLANES_ORACLE_H
#define PLANES_ORACLE_H

#include <aether/module.h>

/* Whether `total` is what the manual promises for a sum of these terms in any order:
 * one value under AETH_BINNED and AETH_EXACT, and under the others one within a bound. */
bool keeps_promise(aeth_policy policy, aeth_scalar scalar, const double *terms, int count, double total);

#endif
