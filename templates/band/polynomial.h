/* Horner's rule, with each term carried in as many limbs as its weight calls for. */
#ifndef AETH_BAND_POLYNOMIAL_H
#define AETH_BAND_POLYNOMIAL_H

#include "band/coefficients.h"
#include "band/core.h"

/* Of `count` terms, the first `paired` take two limbs or more, and the first `wide` three. */
AETH_INLINE bandv horner_bandv(bandv x, const band terms[], int wide, int paired, int count)
{
    bandv sum = short_bandv(0);
    for (int k = count - 1; k >= paired; k--)
        sum.hi = fma_f32v(sum.hi, x.hi, splat_f32v(terms[k].hi));
    for (int k = paired - 1; k >= wide; k--) {
        const bandv term = splat_bandv(terms[k]);
        const f32v product = mul_f32v(sum.hi, x.hi), hi = add_f32v(term.hi, product);
        const f32v errors = add_f32v(fms_f32v(sum.hi, x.hi, product), limb_error(term.hi, product, hi));
        sum.lo = fma_f32v(sum.lo, x.hi, fma_f32v(sum.hi, x.lo, add_f32v(errors, term.lo)));
        sum.hi = hi;
    }
    sum = carry_limbs(sum.hi, sum.lo, sum.tail);
    for (int k = wide - 1; k >= 0; k--)
        sum = fma_bandv(sum, x, splat_bandv(terms[k]));
    return sum;
}
#define AETH_BAND_POLYNOMIAL(name, x) horner_bandv(x, AETH_BAND_POLYNOMIAL_##name)

#endif
