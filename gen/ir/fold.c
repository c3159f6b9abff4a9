/* Constant folding, by running the templates that generated code runs. */
#define AETH_PORTABLE
#include "lanes.h"
#include "extremes.h"
#include "integer_pow.h"
#include "random.h"
#include "two_sum.h"
#include "math/all.h"
#include "band/all.h"
#include "math/spread.h"

#include "gen/ir/ir.h"

#include <math.h>
#include <stdlib.h>

#define ARGS_1(T, field) (T) args[0].field
#define ARGS_2(T, field) ARGS_1(T, field), (T)args[1].field
#define ARGS_3(T, field) ARGS_2(T, field), (T)args[2].field

#define SKIP(...)
#define FOLD(id, name, arity, T, from, to) \
    case OP_##id: return (number){.to = name##_##T##v(ARGS_##arity(T, from))};

/* For each rule, what an operation does on floats, integers and bools. */
#define FLOAT_NUMBERS(...) FOLD(__VA_ARGS__, f, f)
#define FLOAT_FLOATS FLOAT_NUMBERS
#define FLOAT_NUMBERS_GIVES_BOOL(...) FOLD(__VA_ARGS__, f, i)
#define FLOAT_FLOATS_GIVES_BOOL FLOAT_NUMBERS_GIVES_BOOL
#define FLOAT_INTEGERS SKIP
#define FLOAT_WORDS SKIP
#define FLOAT_BOOLS SKIP
#define INTEGER_NUMBERS(...) FOLD(__VA_ARGS__, u, u)
#define INTEGER_INTEGERS INTEGER_NUMBERS
#define INTEGER_NUMBERS_GIVES_BOOL INTEGER_NUMBERS
#define INTEGER_WORDS(id, name, arity, T) FOLD(id, name, arity, u64, u, u)
#define INTEGER_FLOATS SKIP
#define INTEGER_FLOATS_GIVES_BOOL SKIP
#define INTEGER_BOOLS SKIP

#define CASE_f64(id, name, spelling, arity, rule, ...) FLOAT_##rule(id, name, arity, f64)
#define CASE_f32(id, name, spelling, arity, rule, ...) FLOAT_##rule(id, name, arity, f32)
#define CASE_i64(id, name, spelling, arity, rule, ...) INTEGER_##rule(id, name, arity, i64)
#define CASE_u64(id, name, spelling, arity, rule, ...) INTEGER_##rule(id, name, arity, u64)
#define CASE_i32(id, name, spelling, arity, rule, ...) INTEGER_##rule(id, name, arity, i32)
#define CASE_u32(id, name, spelling, arity, rule, ...) INTEGER_##rule(id, name, arity, u32)

#define FOLDER(T, B) \
    static number fold_##T(operation op, const number args[3]) \
    { \
        switch (op) { \
            PRIMITIVE_OPERATIONS(CASE_##T) \
            LIBRARY_OPERATIONS(CASE_##T) \
            LOOKAHEAD_OPERATIONS(CASE_##T) \
        default: abort(); /* the checker admits no other */ \
        } \
    }
AETH_EACH_NUMBER(FOLDER)

static band band_of(number n)
{
    return n.limbs[0] == 0 ? stored_band(band_from_f64(n.f))
                           : band_of_limbs(n.limbs[0], n.limbs[1], n.limbs[2]);
}

static number number_of(band x)
{
    return (number){.f = f64_from_band(x),
                    .limbs = {x.hi, isfinite(x.hi) ? x.lo : 0, isfinite(x.hi) ? x.tail : 0}};
}

static number truth_of(bool holds)
{
    return (number){.i = holds};
}

#define BANDS_1 splat_bandv(band_of(args[0]))
#define BANDS_2 BANDS_1, splat_bandv(band_of(args[1]))
#define BANDS_3 BANDS_2, splat_bandv(band_of(args[2]))
#define BAND_NUMBERS(id, call) \
    case OP_##id: return number_of(first_bandv(call));
#define BAND_FLOATS BAND_NUMBERS
#define BAND_NUMBERS_GIVES_BOOL(id, call) \
    case OP_##id: return truth_of(call);
#define BAND_FLOATS_GIVES_BOOL BAND_NUMBERS_GIVES_BOOL
#define BAND_INTEGERS SKIP
#define BAND_WORDS SKIP
#define BAND_BOOLS SKIP
#define CASE_band(id, name, spelling, arity, rule, ...) BAND_##rule(id, name##_bandv(BANDS_##arity))

static number fold_band(operation op, const number args[3])
{
    switch (op) {
        PRIMITIVE_OPERATIONS(CASE_band)
        LIBRARY_OPERATIONS(CASE_band)
        BAND_OPERATIONS(CASE_band)
    default: abort(); /* the checker admits no other */
    }
}

number with_limbs(number n)
{
    return number_of(band_of(n));
}

number fold_pack(number n)
{
    return (number){.u = cell_of_band(band_of(n))};
}

number fold_operation(operation op, scalar of, const number args[3])
{
    switch (of) {
    case SCALAR_BAND: return fold_band(op, args);
    case SCALAR_F64: return fold_f64(op, args);
    case SCALAR_F32: return fold_f32(op, args);
    case SCALAR_I64: return fold_i64(op, args);
    case SCALAR_U64: return fold_u64(op, args);
    case SCALAR_I32: return fold_i32(op, args);
    case SCALAR_U32: return fold_u32(op, args);
    default: break;
    }
    const bool a = args[0].i, b = args[1].i;
    return (number){.i = op == OP_AND ? a && b : op == OP_OR ? a || b : op == OP_XOR ? a != b : !a};
}

/* Every other source is held exactly in one of the three widest types. */
#define CAST_TO(T) \
    (from == SCALAR_BAND  ? T##_from_band(band_of(arg)) \
     : is_float(from)     ? T##_from_f64(arg.f) \
     : from == SCALAR_U64 ? T##_from_u64(arg.u) \
                          : T##_from_i64(arg.i))
#define f64_from_f64(x) (x)
#define band_from_band(x) (x)

number fold_cast(scalar to, scalar from, number arg)
{
    switch (to) {
    case SCALAR_BAND: return number_of(CAST_TO(band));
    case SCALAR_F64: return (number){.f = CAST_TO(f64)};
    case SCALAR_F32: return (number){.f = CAST_TO(f32)};
    case SCALAR_I64: return (number){.i = CAST_TO(i64)};
    case SCALAR_U64: return (number){.u = CAST_TO(u64)};
    case SCALAR_I32: return (number){.i = CAST_TO(i32)};
    default: return (number){.u = CAST_TO(u32)};
    }
}
