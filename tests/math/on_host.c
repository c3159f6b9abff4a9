/* The suite as hand-written loops. Built as C, as C++ and as CUDA host code. */
#include "scalar_calls.h"

#define ARRAY_FUNCTION(name, T, result) \
    ELEMENT_FUNCTION(name, T, result) \
    static void name##_array_##T(size_t count, const void *in, void *out) \
    { \
        for (size_t i = 0; i < count; i++) \
            name##_element_##T(count, in, out, i); \
    }
#include "each_function.h"
