/* Defines the suite SUITE. The includer supplies ARRAY_FUNCTION(name, T, result), where `result` is an
 * expression in a, b and c, and CALL(name, T), NUMBER(T, test) and SINCOS(T, part) to spell it. */
#include "suite.h"

#define UNARY_AS(name, T) ARRAY_FUNCTION(name, T, CALL(name, T)(a))
#define BINARY_AS(name, T) ARRAY_FUNCTION(name, T, CALL(name, T)(a, b))
#define TERNARY_AS(name, T) ARRAY_FUNCTION(name, T, CALL(name, T)(a, b, c))
#define PREDICATE_AS(name, T) ARRAY_FUNCTION(name, T, NUMBER(T, CALL(name, T)(a)))
#define UNARY(name) UNARY_AS(name, f64) UNARY_AS(name, f32)
#define BINARY(name) BINARY_AS(name, f64) BINARY_AS(name, f32)
#define TERNARY(name) TERNARY_AS(name, f64) TERNARY_AS(name, f32)
#define PREDICATE(name) PREDICATE_AS(name, f64) PREDICATE_AS(name, f32)
#define PART(name, part) \
    ARRAY_FUNCTION(name, f64, SINCOS(f64, part)) ARRAY_FUNCTION(name, f32, SINCOS(f32, part))

#define ENTRY(name, arity) {#name, arity, {name##_array_f64, name##_array_f32}},
#define ENTRY_1(name) ENTRY(name, 1)
#define ENTRY_2(name) ENTRY(name, 2)
#define ENTRY_3(name) ENTRY(name, 3)

/* clang-format off */
AETH_EACH_UNARY_FUNCTION(UNARY)
AETH_EACH_BINARY_FUNCTION(BINARY)
AETH_EACH_TERNARY_FUNCTION(TERNARY)
AETH_EACH_PREDICATE(PREDICATE)
PART(sincos_sin, sin)
PART(sincos_cos, cos)

const math_function SUITE[] = {
    AETH_EACH_UNARY_FUNCTION(ENTRY_1)
    AETH_EACH_BINARY_FUNCTION(ENTRY_2)
    AETH_EACH_TERNARY_FUNCTION(ENTRY_3)
    AETH_EACH_PREDICATE(ENTRY_1)
    ENTRY_1(sincos_sin)
    ENTRY_1(sincos_cos)
    {NULL, 0, {NULL, NULL}},
};
/* clang-format on */
