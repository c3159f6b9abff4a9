/* One build of the math library, as functions on arrays. */
#ifndef MATH_SUITE_H
#define MATH_SUITE_H

#include <stddef.h>

enum { LANE_MULTIPLE = 64 }; /* every count is a multiple of this */

/* `in` holds three runs of `count` arguments, of which the function may use fewer. */
typedef void array_function(size_t count, const void *in, void *out);

typedef struct {
    const char *name;
    int arity;
    array_function *of_type[2]; /* f64, f32 */
} math_function;

/* Each ends with a null name. A build defines the one that SUITE names. */
#ifdef __cplusplus
extern "C" {
#endif
extern const math_function math_tested[], math_portable[];
#ifdef __cplusplus
}
#endif

#endif
