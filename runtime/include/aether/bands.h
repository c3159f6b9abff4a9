/* Conversion between doubles and the 8-byte cells of a band, on the host. docs/band.md is the manual. */
#ifndef AETHER_BANDS_H
#define AETHER_BANDS_H

#include <aether.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How an array's cells stand for its values. Members of a module use {0}. */
typedef struct {
    int bias;    /* a cell holds the value times 2^-bias; from -800 to 800 */
    bool escape; /* any other normal double is kept to 45 bits, in cells that no kernel can use */
} aeth_band_format;

/* Exact for zeros, infinities, NaN and magnitudes from 2^(bias - 94) up to, not including, 2^(bias + 126).
 * Anything else is an error that names the first such element, and then nothing is written.
 * In both functions the two arrays may be the same, but may not otherwise overlap. */
aeth_status aeth_encode_bands(uint64_t *cells, const double *values, int64_t count, aeth_band_format format);

/* Rounds to nearest even. */
aeth_status aeth_decode_bands(double *values, const uint64_t *cells, int64_t count, aeth_band_format format);

#ifdef __cplusplus
}
#endif

#endif
