/* The math library on one portable lane, for library.py. */
#include <aether_math.h>

#define UNARY(name) \
    double (*const name##_for_f64)(double) = aeth_##name; \
    float (*const name##_for_f32)(float) = aeth_##name##f;
#define BINARY(name) \
    double (*const name##_for_f64)(double, double) = aeth_##name; \
    float (*const name##_for_f32)(float, float) = aeth_##name##f;
AETH_EACH_UNARY_FUNCTION(UNARY)
AETH_EACH_BINARY_FUNCTION(BINARY)
