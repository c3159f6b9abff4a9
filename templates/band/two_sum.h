/* Compensated summation of bands. The value and the residual are each rounded to a cell. */
#ifndef AETH_BAND_TWO_SUM_H
#define AETH_BAND_TWO_SUM_H

#include "band/core.h"

/* a + b - sum, where sum is stored(a + b). With the larger operand taken first, nothing is lost
 * but what a sum would lose of the smaller. Not finite after an overflow. */
AETH_INLINE bandv sum_error_bandv(bandv a, bandv b, bandv sum)
{
    const boolv a_is_less = lt_u32v(limb_bits(a.hi, ~AETH_BAND_SIGN), limb_bits(b.hi, ~AETH_BAND_SIGN));
    return add_bandv(sub_bandv(select_bandv(a_is_less, b, a), sum), select_bandv(a_is_less, a, b));
}

AETH_INLINE bandv deliver_bandv(bandv value, bandv residual)
{
    const bandv total = add_bandv(value, residual);
    return select_bandv(isfinite_bandv(total), total, value);
}

#endif
