#include "dsl/types.h"

type matrix_type(scalar element, int rows, int columns)
{
    return (type){element, 2, {rows, columns}};
}

type vector_type(scalar element, int length)
{
    return (type){element, 1, {length, 1}};
}

type scalar_type(scalar element)
{
    return (type){element, 0, {1, 1}};
}

type with_scalar(type shape, scalar element)
{
    shape.scalar = element;
    return shape;
}

int type_width(type of)
{
    return of.extent[0] * of.extent[1];
}

bool same_shape(type a, type b)
{
    return a.rank == b.rank && a.extent[0] == b.extent[0] && a.extent[1] == b.extent[1];
}

bool is_valid(type of)
{
    return of.scalar != SCALAR_INVALID;
}

bool is_untyped(scalar of)
{
    return of >= UNTYPED_INTEGER;
}

scalar evaluated_as(scalar of)
{
    switch (of) {
    case UNTYPED_INTEGER: return SCALAR_I64;
    case UNTYPED_HUGE: return SCALAR_U64;
    case UNTYPED_FLOAT: return SCALAR_F64;
    default: return of;
    }
}

scalar stored_as(scalar of)
{
    return of == SCALAR_BAND ? SCALAR_U64 : of;
}

bool is_float(scalar of)
{
    return of == SCALAR_F32 || of == SCALAR_BAND || evaluated_as(of) == SCALAR_F64;
}

bool is_integer(scalar of)
{
    return evaluated_as(of) >= SCALAR_I32 && evaluated_as(of) <= SCALAR_U64;
}

bool is_unsigned(scalar of)
{
    return of == SCALAR_U32 || evaluated_as(of) == SCALAR_U64;
}

int scalar_bytes(scalar of)
{
    if (of == SCALAR_BOOL)
        return 1;
    return of == SCALAR_I32 || of == SCALAR_U32 || of == SCALAR_F32 ? 4 : 8;
}

const char *scalar_name(scalar of)
{
    static const char *const names[SCALAR_COUNT] = {"?",   "bool", "i32",  "i64",     "u32",     "u64",
                                                    "f32", "f64",  "band", "integer", "integer", "number"};
    return names[of];
}

const char *type_name(arena *memory, type of)
{
    if (of.rank == 2)
        return format(memory, "%s[%d, %d]", scalar_name(of.scalar), of.extent[0], of.extent[1]);
    return of.rank ? format(memory, "%s[%d]", scalar_name(of.scalar), of.extent[0]) : scalar_name(of.scalar);
}
