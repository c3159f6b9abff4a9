/* One kernel for each operation, with its operands in working form, so that instructions can be counted. */
#include "aether_band.h"

#define ARGUMENTS_1 x[0]
#define ARGUMENTS_2 x[0], x[1]
#define ARGUMENTS_3 x[0], x[1], x[2]
#define KERNEL(arity, name) \
    extern "C" __global__ void band_##name(aeth_band *x) \
    { \
        x[3] = aeth_band_##name(ARGUMENTS_##arity); \
    }
AETH_EACH_BAND_FUNCTION(KERNEL)

extern "C" __global__ void band_unpack(const uint64_t *cell, aeth_band *x)
{
    *x = aeth_band_unpack(*cell);
}

extern "C" __global__ void band_pack(uint64_t *cell, const aeth_band *x)
{
    *cell = aeth_band_pack(*x);
}

extern "C" __global__ void band_of_texel(const int2 *texel, uint64_t *cell)
{
    *cell = AETH_BAND_CELL_OF_TEXEL(*texel);
}
