/* Additions of bands at any slot, and to global planes. Follows a target's scatter template. */
#ifndef AETH_BAND_SCATTER_H
#define AETH_BAND_SCATTER_H

#include "band/shared.h"
#include "drivers/totals.h"

#define loss_band8v sum_error_band8v
AETH_DEFINE_1(boolv, is_worth_adding_band8v, band8v, is_ordinary_bandv(bandv_of_cell(a)))
AETH_PARTIAL(band8, 64)
AETH_SCATTER(band8, 64)

/* Bins take doubles, so an exact partial sum holds nothing longer. */
AETH_DEFINE_2(band8v, short_sum_band8v, band8v, shorten_band8v(add_band8v(a, b)))

/* A sum that was rounded twice can leave an error of 54 bits. That counts as a failure, like an overflow. */
AETH_INLINE band8v short_error_band8v(band8v a, band8v b, band8v sum)
{
    const band8v error = sum_error_band8v(a, b, sum);
    const boolv fits = and_boolv(eq_u64v(shorten_band8v(error), error), isfinite_bandv(bandv_of_cell(error)));
    return select_u64v(and_boolv(fits, not_boolv(has_overflowed_band8v(sum))), error,
                       splat_u64v(AETH_BAND8_NAN));
}

AETH_DEFINE_3(boolv, is_exact_sum_band8v, band8v, eq_band8v(short_error_band8v(a, b, c), splat_band8v(0)))
AETH_ADD_EXACTLY(band8v, short_sum_band8v, short_error_band8v)
#define AETH_EXACT_band8(to, component, total, term, mask, i) \
    add_exactly_band8v(to, component, total, shorten_band8v(term), mask, i)
AETH_TOTAL(band8, 64)

typedef partial_band8v partial_bandv;
#define empty_partial_bandv empty_partial_band8v
#define finish_total_bandv finish_total_band8v

AETH_INLINE void scatter_cells_bandv(plane to, i64v cell, bandv term, boolv mask, lanes i)
{
    scatter_cells_band8v(to, cell, cell_of_bandv(term), mask, i);
}

AETH_INLINE void add_to_total_bandv(plane to, int component, partial_bandv *total, bandv term, boolv mask,
                                    lanes i)
{
    add_to_total_band8v(to, component, total, cell_of_bandv(term), mask, i);
}

#endif
