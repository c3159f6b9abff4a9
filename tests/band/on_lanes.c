/* The suite on the lanes that the compiler's flags select. */
#include "band/all.h"

#define LOAD(k) bandv_of_cell(read_u64v((const u64 *)in + (k) * count + i, splat_boolv(true), true))
#define ARRAY_FUNCTION(arity, name) \
    static void name##_array(size_t count, const void *in, void *out) \
    { \
        for (size_t i = 0; i < count; i += AETH_LANES) \
            write_u64v((u64 *)out + i, cell_of_bandv(name##_bandv(ARGUMENTS_##arity(LOAD))), \
                       splat_boolv(true), true); \
    }
#include "each_function.h"
