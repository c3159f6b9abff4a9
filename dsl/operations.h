/* The one table of operations. It drives typing, folding, cost and printing. */
#ifndef DSL_OPERATIONS_H
#define DSL_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* What the operands may be. They share one type, and so does the result unless it is bool. */
typedef enum {
    TAKES_NUMBERS,
    TAKES_FLOATS,
    TAKES_INTEGERS,
    TAKES_BOOLS,
    TAKES_NUMBERS_GIVES_BOOL,
    TAKES_FLOATS_GIVES_BOOL,
} operand_rule;

/* Each row is X(ID, name, spelling, arity, rule, cost, header).
 *
 * name:     generated code calls <name>_<type>, and <name>_<type>v on lanes.
 * spelling: how a program writes it; NULL if only the compiler does.
 * cost:     roughly, in additions.
 * header:   the template that defines it.
 */
/* clang-format off */

/* Per component, on scalars and on lanes. */
#define PRIMITIVE_OPERATIONS(X) \
    X(ADD,       add,     "+",       2, NUMBERS,            1, NULL) \
    X(SUB,       sub,     "-",       2, NUMBERS,            1, NULL) \
    X(MUL,       mul,     "*",       2, NUMBERS,            1, NULL) \
    X(NEG,       neg,     "-",       1, NUMBERS,            1, NULL) \
    X(ABS,       abs,     "abs",     1, NUMBERS,            1, NULL) \
    X(MIN,       min,     "min",     2, NUMBERS,            4, NULL) \
    X(MAX,       max,     "max",     2, NUMBERS,            4, NULL) \
    X(EQ,        eq,      "==",      2, NUMBERS_GIVES_BOOL, 1, NULL) \
    X(LT,        lt,      "<",       2, NUMBERS_GIVES_BOOL, 1, NULL) \
    X(LE,        le,      "<=",      2, NUMBERS_GIVES_BOOL, 1, NULL) \
    X(DIV,       div,     "/",       2, FLOATS,             8, NULL) \
    X(SQRT,      sqrt,    "sqrt",    1, FLOATS,            14, NULL) \
    X(FMA,       fma,     "fma",     3, FLOATS,             1, NULL) \
    X(FMS,       fms,     NULL,      3, FLOATS,             1, NULL) \
    X(FNMA,      fnma,    NULL,      3, FLOATS,             1, NULL) \
    X(LESSER,    lesser,  NULL,      2, FLOATS,             1, NULL) \
    X(GREATER,   greater, NULL,      2, FLOATS,             1, NULL) \
    X(FLOOR_DIV, div,     "div",     2, INTEGERS,          40, NULL) \
    X(MOD,       mod,     "mod",     2, INTEGERS,          40, NULL) \
    X(BIT_AND,   bit_and, "bit_and", 2, INTEGERS,           1, NULL) \
    X(BIT_OR,    bit_or,  "bit_or",  2, INTEGERS,           1, NULL) \
    X(BIT_XOR,   bit_xor, "bit_xor", 2, INTEGERS,           1, NULL) \
    X(BIT_NOT,   bit_not, "bit_not", 1, INTEGERS,           1, NULL) \
    X(SHL,       shl,     "shl",     2, INTEGERS,           1, NULL) \
    X(SHR,       shr,     "shr",     2, INTEGERS,           1, NULL) \
    X(AND,       and,     "&&",      2, BOOLS,              1, NULL) \
    X(OR,        or,      "||",      2, BOOLS,              1, NULL) \
    X(XOR,       xor,     NULL,      2, BOOLS,              1, NULL) \
    X(NOT,       not,     "!",       1, BOOLS,              1, NULL)

/* Per component, on lanes only. */
#define LIBRARY_OPERATIONS(X) \
    X(SUM_ERROR,   sum_error,  NULL,         3, FLOATS,             5, "two_sum.h") \
    X(DELIVER,     deliver,    NULL,         2, FLOATS,             4, "two_sum.h") \
    X(MIN_ABS,     min_abs,    NULL,         2, NUMBERS,            8, "extremes.h") \
    X(INTEGER_POW, pow,        NULL,         2, INTEGERS,          40, "integer_pow.h") \
    X(RSQRT_CUBE,  rsqrt_cube, "rsqrt_cube", 1, FLOATS,            25, "math/rsqrt_cube.h") \
    X(EXP,         exp,        "exp",        1, FLOATS,            16, "math/exp.h") \
    X(EXP2,        exp2,       "exp2",       1, FLOATS,            14, "math/exp.h") \
    X(EXP10,       exp10,      "exp10",      1, FLOATS,            16, "math/exp.h") \
    X(EXPM1,       expm1,      "expm1",      1, FLOATS,            28, "math/expm1.h") \
    X(LOG,         log,        "log",        1, FLOATS,            25, "math/log.h") \
    X(LOG2,        log2,       "log2",       1, FLOATS,            25, "math/log.h") \
    X(LOG10,       log10,      "log10",      1, FLOATS,            25, "math/log.h") \
    X(LOG1P,       log1p,      "log1p",      1, FLOATS,            32, "math/log.h") \
    X(POW,         pow,        "pow",        2, FLOATS,            60, "math/pow.h") \
    X(CBRT,        cbrt,       "cbrt",       1, FLOATS,            28, "math/cbrt.h") \
    X(HYPOT,       hypot,      "hypot",      2, FLOATS,            25, "math/hypot.h") \
    X(SIN,         sin,        "sin",        1, FLOATS,            28, "math/trig.h") \
    X(COS,         cos,        "cos",        1, FLOATS,            28, "math/trig.h") \
    X(TAN,         tan,        "tan",        1, FLOATS,            45, "math/trig.h") \
    X(ASIN,        asin,       "asin",       1, FLOATS,            35, "math/asin.h") \
    X(ACOS,        acos,       "acos",       1, FLOATS,            35, "math/asin.h") \
    X(ATAN,        atan,       "atan",       1, FLOATS,            35, "math/atan.h") \
    X(ATAN2,       atan2,      "atan2",      2, FLOATS,            50, "math/atan.h") \
    X(SINH,        sinh,       "sinh",       1, FLOATS,            35, "math/hyperbolic.h") \
    X(COSH,        cosh,       "cosh",       1, FLOATS,            35, "math/hyperbolic.h") \
    X(TANH,        tanh,       "tanh",       1, FLOATS,            40, "math/hyperbolic.h") \
    X(ASINH,       asinh,      "asinh",      1, FLOATS,            55, "math/inverse_hyperbolic.h") \
    X(ACOSH,       acosh,      "acosh",      1, FLOATS,            55, "math/inverse_hyperbolic.h") \
    X(ATANH,       atanh,      "atanh",      1, FLOATS,            55, "math/inverse_hyperbolic.h") \
    X(ERF,         erf,        "erf",        1, FLOATS,            35, "math/erf.h") \
    X(ERFC,        erfc,       "erfc",       1, FLOATS,            60, "math/erf.h") \
    X(FLOOR,       floor,      "floor",      1, FLOATS,             1, "math/round.h") \
    X(CEIL,        ceil,       "ceil",       1, FLOATS,             1, "math/round.h") \
    X(TRUNC,       trunc,      "trunc",      1, FLOATS,             1, "math/round.h") \
    X(RINT,        rint,       "rint",       1, FLOATS,             1, "math/round.h") \
    X(ROUND,       round,      "round",      1, FLOATS,             4, "math/round.h") \
    X(FMOD,        fmod,       "fmod",       2, FLOATS,            20, "math/fmod.h") \
    X(REMAINDER,   remainder,  "remainder",  2, FLOATS,            25, "math/fmod.h") \
    X(COPYSIGN,    copysign,   "copysign",   2, FLOATS,             2, "math/sign.h") \
    X(FDIM,        fdim,       "fdim",       2, FLOATS,             3, "math/sign.h") \
    X(FLOAT_SIGN,  sign,       NULL,         1, FLOATS,             5, "math/sign.h") \
    X(FLOAT_CLIP,  clip,       NULL,         3, FLOATS,             8, "math/sign.h") \
    X(ISNAN,       isnan,      "isnan",      1, FLOATS_GIVES_BOOL,  2, "math/sign.h") \
    X(ISINF,       isinf,      "isinf",      1, FLOATS_GIVES_BOOL,  2, "math/sign.h") \
    X(ISFINITE,    isfinite,   "isfinite",   1, FLOATS_GIVES_BOOL,  2, "math/sign.h")

/* Per component, and rewritten into the above when lowered. */
#define DERIVED_OPERATIONS(X) \
    X(NE,    ne,    "!=",    2, NUMBERS_GIVES_BOOL, 0, NULL) \
    X(GT,    gt,    ">",     2, NUMBERS_GIVES_BOOL, 0, NULL) \
    X(GE,    ge,    ">=",    2, NUMBERS_GIVES_BOOL, 0, NULL) \
    X(POWER, power, "^",     2, NUMBERS,            0, NULL) \
    X(SIGN,  sign,  "sign",  1, NUMBERS,            0, NULL) \
    X(CLIP,  clip,  "clip",  3, NUMBERS,            0, NULL) \
    X(RSQRT, rsqrt, "rsqrt", 1, FLOATS,             0, NULL)

/* On whole vectors and matrices, and likewise rewritten. */
#define VECTOR_OPERATIONS(X) \
    X(DOT,       dot,       "dot",       2, NUMBERS, 0, NULL) \
    X(CROSS,     cross,     "cross",     2, NUMBERS, 0, NULL) \
    X(NORM,      norm,      "norm",      1, FLOATS,  0, NULL) \
    X(NORM2,     norm2,     "norm2",     1, NUMBERS, 0, NULL) \
    X(UNIT,      unit,      "unit",      1, FLOATS,  0, NULL) \
    X(SUM,       sum,       "sum",       1, NUMBERS, 0, NULL) \
    X(OUTER,     outer,     "outer",     2, NUMBERS, 0, NULL) \
    X(MATMUL,    matmul,    "matmul",    2, NUMBERS, 0, NULL) \
    X(TRANSPOSE, transpose, "transpose", 1, NUMBERS, 0, NULL) \
    X(TRACE,     trace,     "trace",     1, NUMBERS, 0, NULL) \
    X(DET,       det,       "det",       1, NUMBERS, 0, NULL) \
    X(INVERSE,   inverse,   "inverse",   1, FLOATS,  0, NULL) \
    X(SINCOS,    sincos,    "sincos",    1, FLOATS,  0, NULL) \
    X(ANY,       any,       "any",       1, BOOLS,   0, NULL) \
    X(ALL,       all,       "all",       1, BOOLS,   0, NULL)
/* clang-format on */

#define ALL_OPERATIONS(X) \
    PRIMITIVE_OPERATIONS(X) LIBRARY_OPERATIONS(X) DERIVED_OPERATIONS(X) VECTOR_OPERATIONS(X)

#define OPERATION_ID(id, ...) OP_##id,
typedef enum { OP_NONE, ALL_OPERATIONS(OPERATION_ID) OP_COUNT } operation;

typedef struct {
    const char *name;
    const char *spelling;
    int arity;
    operand_rule rule;
    int cost;
    const char *header;
} operation_info;

extern const operation_info operations[OP_COUNT];

/* OP_NONE if no built-in function has that name. */
operation find_builtin(const char *name);
bool is_vector_operation(operation op);
bool gives_bool(operation op);

#endif
