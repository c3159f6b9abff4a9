/* Seeded terms to add. */
#ifndef PLANES_TERMS_H
#define PLANES_TERMS_H

#include <aether/module.h>

typedef enum {
    BENIGN,       /* of either sign, within a few binades */
    WIDE,         /* within 2^60 of a random size */
    CANCELLING,   /* pairs that cancel, up to 2^60 times the few that do not */
    TIES,         /* powers of two, whose sums fall on and beside the boundaries of rounding */
    TINY,         /* subnormal, or nearly */
    ANY_FINITE,   /* the sum may overflow */
    WITH_SPECIALS /* some are infinite or NaN */
} family;

uint64_t random_below(uint64_t limit);

/* With AETH_F32, every term is a float. */
void make_terms(family kind, aeth_scalar scalar, double *terms, int count);
void shuffle(void *items, size_t size, int count);

/* Brings a cleared AETH_EXACT cell's bins to the brink of carrying, and leaves its total at zero. */
void nearly_fill_bins(uint64_t *cell, int64_t stride);

#endif
