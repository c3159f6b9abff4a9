/* The cells under test, in a unit of their own so that it can be built with hostile flags. */
#ifndef PLANES_REDUCE_H
#define PLANES_REDUCE_H

#include <aether/module.h>

/* The merging routes deal the terms to four cells, and leave a fifth untouched. */
typedef enum { ADDED, ADDED_SHARED, MERGED, ROUTES } route;

/* `seed`, unless NULL, is what the slot's value lane starts with. */
void reduce(aeth_scalar scalar, aeth_policy policy, route way, const void *seed, const void *terms, int count,
            void *total);

/* Whether the SIMD forms of binned addition leave the very words that the scalar form does. */
bool quads_match_scalars(const double *terms, int count);
bool rows_match_scalars(const double *terms, int count);

#endif
