/* The suite as hand-written loops. */
#include "aether_band.h"

#define LOAD(k) aeth_band_unpack(((const uint64_t *)in)[(k) * count + i])
#define ARRAY_FUNCTION(arity, name) \
    static void name##_array(size_t count, const void *in, void *out) \
    { \
        for (size_t i = 0; i < count; i++) \
            ((uint64_t *)out)[i] = aeth_band_pack(aeth_band_##name(ARGUMENTS_##arity(LOAD))); \
    }
#include "each_function.h"
