/* Conversions between doubles and the cells of a band, over adjacent elements. `to` may be `from`. */
#ifndef AETH_BANDS_H
#define AETH_BANDS_H

#include "host_memory.h"

void aeth_bands_to_doubles(double *to, const uint64_t *from, int64_t count);

/* Returns the first element that is out of range, and has then written nothing; or else AETH_NO_SLOT.
 * With `to` NULL it only checks. `before` is NULL, or the cells that the doubles were made from, and may
 * be `to`. A double that has not changed then keeps its cell: all 56 bits, even if it had underflowed. */
int64_t aeth_bands_from_doubles(uint64_t *to, const double *from, const uint64_t *before, int64_t count);

/* The first of a plane's delivered totals that stands for a sum that overflowed, or AETH_NO_SLOT. */
int64_t aeth_bands_first_overflowed(const double *totals, int64_t count);

#endif
