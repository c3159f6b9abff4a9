/* Defines the suite SUITE, on arrays of cells. The includer supplies ARRAY_FUNCTION(arity, name). */
#include "../math/suite.h"

#define ARGUMENTS_1(load) load(0)
#define ARGUMENTS_2(load) load(0), load(1)
#define ARGUMENTS_3(load) load(0), load(1), load(2)
AETH_EACH_BAND_FUNCTION(ARRAY_FUNCTION)

#define ENTRY(arity, name) {#name, arity, {name##_array, NULL}},
const math_function SUITE[] = {AETH_EACH_BAND_FUNCTION(ENTRY){NULL, 0, {NULL, NULL}}};
