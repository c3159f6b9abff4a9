/* The suite on the lanes that the compiler's flags select. */
#include "math/all.h"

#define CALL(name, T) name##_##T##v
#define NUMBER(T, test) select_##T##v(test, splat_##T##v(1), splat_##T##v(0))
#define SINCOS(T, part) sincos_##T##v(a).part
#define ARRAY_FUNCTION(name, T, result) \
    static void name##_array_##T(size_t count, const void *in, void *out) \
    { \
        const boolv all = splat_boolv(true); \
        for (size_t i = 0; i < count; i += AETH_LANES) { \
            const T *from = (const T *)in + i; \
            __attribute__((unused)) const T##v a = read_##T##v(from, all, true), \
                                               b = read_##T##v(from + count, all, true), \
                                               c = read_##T##v(from + 2 * count, all, true); \
            write_##T##v((T *)out + i, result, all, true); \
        } \
    }
#include "each_function.h"
