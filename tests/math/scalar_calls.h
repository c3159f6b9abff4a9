/* Spells each_function.h's expressions with the entry points for hand-written kernels. */
#include "aether_math.h"

#define CALL_f64(name) aeth_##name
#define CALL_f32(name) aeth_##name##f
#define CALL(name, T) CALL_##T(name)
#define NUMBER(T, test) ((T)(test))
#define SINCOS(T, part) part##_of_sincos_##T(a)

#define SINCOS_PART(T, part) \
    AETH_ENTRY T part##_of_sincos_##T(T a) \
    { \
        T sin, cos; \
        CALL(sincos, T)(a, &sin, &cos); \
        return part; \
    }
SINCOS_PART(f64, sin)
SINCOS_PART(f64, cos)
SINCOS_PART(f32, sin)
SINCOS_PART(f32, cos)

#define ELEMENT_FUNCTION(name, T, result) \
    AETH_ENTRY void name##_element_##T(size_t count, const void *in, void *out, size_t i) \
    { \
        const T *from = (const T *)in + i; \
        __attribute__((unused)) const T a = from[0], b = from[count], c = from[2 * count]; \
        ((T *)out)[i] = result; \
    }
