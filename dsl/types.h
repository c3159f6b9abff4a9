/* Types and constant values. */
#ifndef DSL_TYPES_H
#define DSL_TYPES_H

#include "dsl/text.h"

#include <stdint.h>

typedef enum {
    SCALAR_INVALID, /* after an error, so that it causes no more */
    SCALAR_BOOL,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_BAND,
    /* Literals, and what is computed from them alone, until a use gives them a type. */
    UNTYPED_INTEGER,
    UNTYPED_HUGE, /* an integer from 2^63 up */
    UNTYPED_FLOAT,
    SCALAR_COUNT
} scalar;

/* Rank 0, 1 or 2, row-major. Unused extents are 1. */
typedef struct {
    scalar scalar;
    int rank;
    int extent[2];
} type;

/* Integers and bools are extended to 64 bits; an f32 is held exactly as a double. */
typedef struct {
    union {
        int64_t i;
        uint64_t u;
        double f;
    };
    float limbs[3]; /* of a computed band, which f only comes near; otherwise zero */
} number;

type scalar_type(scalar element);
type vector_type(scalar element, int length);
type matrix_type(scalar element, int rows, int columns);
type with_scalar(type shape, scalar element);
int type_width(type of);
bool same_shape(type a, type b);
bool is_valid(type of);

bool is_untyped(scalar of);
bool is_float(scalar of);
bool is_integer(scalar of);
bool is_unsigned(scalar of);
int scalar_bytes(scalar of);

/* What members and params hold for a type that is worked on in another form; others are unchanged. */
scalar stored_as(scalar of);

/* The type in which an untyped value is evaluated; others are unchanged. */
scalar evaluated_as(scalar of);

const char *scalar_name(scalar of);
const char *type_name(arena *memory, type of);

#endif
