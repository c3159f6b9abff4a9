/* The primitives of band, double accuracy from three floats. They are written on lanes; these are the scalar
 * forms. */
#ifndef AETH_BAND_CORE_H
#define AETH_BAND_CORE_H

#include "band/casts.h"

#define AETH_BAND_LANES_1 splat_bandv(a)
#define AETH_BAND_LANES_2 AETH_BAND_LANES_1, splat_bandv(b)
#define AETH_BAND_LANES_3 AETH_BAND_LANES_2, splat_bandv(c)
#define AETH_SCALAR_BAND(arity, name) \
    AETH_DEFINE_##arity(band, name##_band, band, first_bandv(name##_bandv(AETH_BAND_LANES_##arity)))
#define AETH_SCALAR_BAND_TEST(arity, name) \
    AETH_DEFINE_##arity(bool, name##_band, band, any_boolv(name##_bandv(AETH_BAND_LANES_##arity)))

/* X(arity, name) */
/* clang-format off */
#define AETH_EACH_BAND_PRIMITIVE(X) \
    X(1, neg) X(1, abs) X(1, sqrt) X(1, square) X(1, stored) X(2, add) X(2, sub) X(2, mul) X(2, div) \
    X(2, min) X(2, max) X(2, lesser) X(2, greater) X(3, fma) X(3, fms) X(3, fnma)
#define AETH_EACH_BAND_TEST(X) \
    X(2, eq) X(2, lt) X(2, le) X(1, isnan) X(1, isinf) X(1, isfinite) \
    X(1, is_ordinary) X(1, is_huge) X(1, is_tiny) X(2, is_tiny_product)
/* clang-format on */
AETH_EACH_BAND_PRIMITIVE(AETH_SCALAR_BAND)
AETH_EACH_BAND_TEST(AETH_SCALAR_BAND_TEST)

#define AETH_SCALAR_BAND_CASTS(T, B) \
    AETH_DEFINE_1(band, band_from_##T, T, first_bandv(bandv_from_##T##v(splat_##T##v(a)))) \
    AETH_DEFINE_1(T, T##_from_band, band, first_##T##v(T##v_from_bandv(splat_bandv(a))))
AETH_EACH_NUMBER(AETH_SCALAR_BAND_CASTS)

AETH_DEFINE_1(band, band_of_cell, u64, first_bandv(bandv_of_cell(splat_u64v(a))))
AETH_DEFINE_1(u64, cell_of_band, band, first_u64v(cell_of_bandv(splat_bandv(a))))

#endif
