/* Banded arithmetic for hand-written code, with the bits that generated kernels give.
 *
 * Everything is spelled alike in C, C++ and CUDA, on the host and on the device. A cell is a
 * uint64_t, which is its raw bits. docs/band.md is the manual.
 */
#ifndef AETH_AETHER_BAND_H
#define AETH_AETHER_BAND_H

#include <aether_planes.h>

#define AETH_OFFERED "band/all.h"
#include "by_hand.h"
#define AETH_OFFERED "band/shared.h"
#include "by_hand.h"

#include <aether/bands.h>

typedef band aeth_band; /* {float hi, lo, tail} */

#define AETH_BAND_PARAMETERS_1 aeth_band a
#define AETH_BAND_PARAMETERS_2 aeth_band a, aeth_band b
#define AETH_BAND_PARAMETERS_3 aeth_band a, aeth_band b, aeth_band c
#define AETH_BAND_ENTRY(arity, name) \
    AETH_ENTRY aeth_band aeth_band_##name(AETH_BAND_PARAMETERS_##arity) \
    { \
        return first_bandv(name##_bandv(AETH_BAND_LANES_##arity)); \
    }
#define AETH_BAND_TEST_ENTRY(arity, name) \
    AETH_ENTRY bool aeth_band_##name(AETH_BAND_PARAMETERS_##arity) \
    { \
        return any_boolv(name##_bandv(AETH_BAND_LANES_##arity)); \
    }
AETH_EACH_BAND_FUNCTION(AETH_BAND_ENTRY)
AETH_EACH_BAND_TEST(AETH_BAND_TEST_ENTRY)
#define aeth_band_fmin aeth_band_min
#define aeth_band_fmax aeth_band_max

AETH_ENTRY void aeth_band_sincos(aeth_band a, aeth_band *sine, aeth_band *cosine)
{
    const bandv_sincos both = sincos_bandv(splat_bandv(a));
    *sine = first_bandv(both.sin);
    *cosine = first_bandv(both.cos);
}

/* a * 2^exponent, which also moves a value from one array's bias to another's. */
AETH_ENTRY aeth_band aeth_band_ldexp(aeth_band a, int exponent)
{
    return first_bandv(ldexp_bandv(splat_bandv(a), splat_i32v(max_i32(-252, min_i32(exponent, 254)))));
}

#define AETH_BAND_CAST_ENTRIES(T, B) \
    AETH_ENTRY aeth_band aeth_band_from_##T(T a) \
    { \
        return band_from_##T(a); \
    } \
    AETH_ENTRY T aeth_band_to_##T(aeth_band a) \
    { \
        return T##_from_band(a); \
    }
AETH_EACH_NUMBER(AETH_BAND_CAST_ENTRIES)

/* hi, lo and tail, in that order. */
AETH_ENTRY aeth_band aeth_band_from_limb_bits(const uint32_t bits[3])
{
    return band_of_limbs(from_bits_f32(bits[0]), from_bits_f32(bits[1]), from_bits_f32(bits[2]));
}

AETH_ENTRY void aeth_band_to_limb_bits(aeth_band a, uint32_t bits[3])
{
    bits[0] = bits_f32(a.hi);
    bits[1] = bits_f32(a.lo);
    bits[2] = bits_f32(a.tail);
}

AETH_ENTRY aeth_band aeth_band_unpack(uint64_t cell)
{
    return band_of_cell(cell);
}

AETH_ENTRY uint64_t aeth_band_pack(aeth_band a)
{
    return cell_of_band(a);
}

/* As numbers: -0 equals +0, and NaN nothing. To compare storage, use == on the cells. */
AETH_ENTRY bool aeth_band_cells_equal(uint64_t a, uint64_t b)
{
    return eq_band8(a, b);
}

/* From an int2, or any other struct with the low word in x and the high word in y. */
#define AETH_BAND_CELL_OF_TEXEL(texel) aeth_band_cell_of_words((uint32_t)(texel).x, (uint32_t)(texel).y)
AETH_ENTRY uint64_t aeth_band_cell_of_words(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

/* aeth_plane_band8 and its functions, whose terms and totals are cells. */
AETH_PLANE(band8, u64, AETH_BAND)

#endif
