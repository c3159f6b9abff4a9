/* The one table of operations. It drives typing, folding, derivatives, cost and printing. */
#ifndef DSL_OPERATIONS_H
#define DSL_OPERATIONS_H

#include <stddef.h>

/* What the operands may be. They share one type, and so does the result unless it is bool. */
typedef enum {
    TAKES_NUMBERS,
    TAKES_FLOATS,
    TAKES_INTEGERS,
    TAKES_WORDS, /* any integers, as u64 */
    TAKES_BOOLS,
    TAKES_NUMBERS_GIVES_BOOL,
    TAKES_FLOATS_GIVES_BOOL,
} operand_rule;

/* Each row is X(ID, name, spelling, arity, rule, cost, header, partials).
 *
 * name:     generated code calls <name>_<type>, and <name>_<type>v on lanes.
 * spelling: how a program writes it; nullptr if only the compiler does.
 * cost:     roughly, in additions.
 * header:   the template that defines it.
 * partials: by each operand in turn, as calls by name on the operands a, b and c, the result y, and
 *           r = 1 / b. unless(p, x) is 0 where p holds. "?p" passes the operand's own derivative on
 *           where p holds, and nothing of it elsewhere. nullptr if all are zero.
 */
/* clang-format off */

/* Per component, on scalars and on lanes. */
#define PRIMITIVE_OPERATIONS(X) \
    X(ADD,       add,     "+",       2, NUMBERS,            1, nullptr, "1; 1") \
    X(SUB,       sub,     "-",       2, NUMBERS,            1, nullptr, "1; -1") \
    X(MUL,       mul,     "*",       2, NUMBERS,            1, nullptr, "b; a") \
    X(NEG,       neg,     "-",       1, NUMBERS,            1, nullptr, "-1") \
    X(ABS,       abs,     "abs",     1, NUMBERS,            1, nullptr, "sign(a)") \
    X(MIN,       min,     "min",     2, NUMBERS,            4, nullptr, "?eq(y, a); ?not(eq(y, a))") \
    X(MAX,       max,     "max",     2, NUMBERS,            4, nullptr, "?eq(y, a); ?not(eq(y, a))") \
    X(EQ,        eq,      "==",      2, NUMBERS_GIVES_BOOL, 1, nullptr, nullptr) \
    X(LT,        lt,      "<",       2, NUMBERS_GIVES_BOOL, 1, nullptr, nullptr) \
    X(LE,        le,      "<=",      2, NUMBERS_GIVES_BOOL, 1, nullptr, nullptr) \
    X(DIV,       div,     "/",       2, FLOATS,             8, nullptr, "r; neg(mul(y, r))") \
    X(SQRT,      sqrt,    "sqrt",    1, FLOATS,            14, nullptr, "mul(0.5, div(1, y))") \
    X(FMA,       fma,     "fma",     3, FLOATS,             1, nullptr, "b; a; 1") \
    X(FMS,       fms,     nullptr,      3, FLOATS,             1, nullptr, "b; a; -1") \
    X(FNMA,      fnma,    nullptr,      3, FLOATS,             1, nullptr, "neg(b); neg(a); 1") \
    X(LESSER,    lesser,  nullptr,      2, FLOATS,             1, nullptr, nullptr) \
    X(GREATER,   greater, nullptr,      2, FLOATS,             1, nullptr, nullptr) \
    X(FLOOR_DIV, div,     "div",     2, INTEGERS,          40, nullptr, nullptr) \
    X(MOD,       mod,     "mod",     2, INTEGERS,          40, nullptr, nullptr) \
    X(BIT_AND,   bit_and, "bit_and", 2, INTEGERS,           1, nullptr, nullptr) \
    X(BIT_OR,    bit_or,  "bit_or",  2, INTEGERS,           1, nullptr, nullptr) \
    X(BIT_XOR,   bit_xor, "bit_xor", 2, INTEGERS,           1, nullptr, nullptr) \
    X(BIT_NOT,   bit_not, "bit_not", 1, INTEGERS,           1, nullptr, nullptr) \
    X(SHL,       shl,     "shl",     2, INTEGERS,           1, nullptr, nullptr) \
    X(SHR,       shr,     "shr",     2, INTEGERS,           1, nullptr, nullptr) \
    X(AND,       and,     "&&",      2, BOOLS,              1, nullptr, nullptr) \
    X(OR,        or,      "||",      2, BOOLS,              1, nullptr, nullptr) \
    X(XOR,       xor,     nullptr,      2, BOOLS,              1, nullptr, nullptr) \
    X(NOT,       not,     "!",       1, BOOLS,              1, nullptr, nullptr)

/* Per component, on lanes only. */
#define LIBRARY_OPERATIONS(X) \
    X(SUM_ERROR,   sum_error,  nullptr,         3, FLOATS,             5, "two_sum.h", nullptr) \
    X(DELIVER,     deliver,    nullptr,         2, FLOATS,             4, "two_sum.h", nullptr) \
    X(MIN_ABS,     min_abs,    nullptr,         2, NUMBERS,            8, "extremes.h", nullptr) \
    X(INTEGER_POW, pow,        nullptr,         2, INTEGERS,          40, "integer_pow.h", nullptr) \
    X(RSQRT_CUBE,  rsqrt_cube, "rsqrt_cube", 1, FLOATS,            25, "math/rsqrt_cube.h", \
      "mul(mul(-1.5, y), div(1, a))") \
    X(EXP,         exp,        "exp",        1, FLOATS,            16, "math/exp.h", "y") \
    X(EXP2,        exp2,       "exp2",       1, FLOATS,            14, "math/exp.h", "mul(y, log(2))") \
    X(EXP10,       exp10,      "exp10",      1, FLOATS,            16, "math/exp.h", "mul(y, log(10))") \
    X(EXPM1,       expm1,      "expm1",      1, FLOATS,            28, "math/expm1.h", "exp(a)") \
    X(LOG,         log,        "log",        1, FLOATS,            25, "math/log.h", "div(1, a)") \
    X(LOG2,        log2,       "log2",       1, FLOATS,            25, "math/log.h", \
      "div(div(1, log(2)), a)") \
    X(LOG10,       log10,      "log10",      1, FLOATS,            25, "math/log.h", \
      "div(div(1, log(10)), a)") \
    X(LOG1P,       log1p,      "log1p",      1, FLOATS,            32, "math/log.h", "div(1, add(1, a))") \
    X(POW,         pow,        "pow",        2, FLOATS,            60, "math/pow.h", \
      "unless(eq(b, 0), mul(b, pow(a, sub(b, 1)))); unless(eq(y, 0), mul(y, log(a)))") \
    X(CBRT,        cbrt,       "cbrt",       1, FLOATS,            28, "math/cbrt.h", \
      "div(1, mul(3, mul(y, y)))") \
    X(HYPOT,       hypot,      "hypot",      2, FLOATS,            25, "math/hypot.h", \
      "div(a, y); div(b, y)") \
    X(SIN,         sin,        "sin",        1, FLOATS,            28, "math/trig.h", "cos(a)") \
    X(COS,         cos,        "cos",        1, FLOATS,            28, "math/trig.h", "neg(sin(a))") \
    X(TAN,         tan,        "tan",        1, FLOATS,            45, "math/trig.h", "fma(y, y, 1)") \
    X(ASIN,        asin,       "asin",       1, FLOATS,            35, "math/asin.h", \
      "div(1, sqrt(mul(sub(1, a), add(1, a))))") \
    X(ACOS,        acos,       "acos",       1, FLOATS,            35, "math/asin.h", \
      "div(-1, sqrt(mul(sub(1, a), add(1, a))))") \
    X(ATAN,        atan,       "atan",       1, FLOATS,            35, "math/atan.h", \
      "div(1, fma(a, a, 1))") \
    X(ATAN2,       atan2,      "atan2",      2, FLOATS,            50, "math/atan.h", \
      "div(div(b, hypot(a, b)), hypot(a, b)); neg(div(div(a, hypot(a, b)), hypot(a, b)))") \
    X(SINH,        sinh,       "sinh",       1, FLOATS,            35, "math/hyperbolic.h", "cosh(a)") \
    X(COSH,        cosh,       "cosh",       1, FLOATS,            35, "math/hyperbolic.h", "sinh(a)") \
    X(TANH,        tanh,       "tanh",       1, FLOATS,            40, "math/hyperbolic.h", \
      "div(div(1, cosh(a)), cosh(a))") \
    X(ASINH,       asinh,      "asinh",      1, FLOATS,            55, "math/inverse_hyperbolic.h", \
      "div(1, hypot(a, 1))") \
    X(ACOSH,       acosh,      "acosh",      1, FLOATS,            55, "math/inverse_hyperbolic.h", \
      "div(1, mul(sqrt(sub(a, 1)), sqrt(add(a, 1))))") \
    X(ATANH,       atanh,      "atanh",      1, FLOATS,            55, "math/inverse_hyperbolic.h", \
      "div(1, mul(sub(1, a), add(1, a)))") \
    X(ERF,         erf,        "erf",        1, FLOATS,            35, "math/erf.h", \
      "mul(1.1283791670955126, exp(neg(mul(a, a))))") \
    X(ERFC,        erfc,       "erfc",       1, FLOATS,            60, "math/erf.h", \
      "mul(-1.1283791670955126, exp(neg(mul(a, a))))") \
    X(FLOOR,       floor,      "floor",      1, FLOATS,             1, "math/round.h", nullptr) \
    X(CEIL,        ceil,       "ceil",       1, FLOATS,             1, "math/round.h", nullptr) \
    X(TRUNC,       trunc,      "trunc",      1, FLOATS,             1, "math/round.h", nullptr) \
    X(RINT,        rint,       "rint",       1, FLOATS,             1, "math/round.h", nullptr) \
    X(ROUND,       round,      "round",      1, FLOATS,             4, "math/round.h", nullptr) \
    X(FMOD,        fmod,       "fmod",       2, FLOATS,            20, "math/fmod.h", \
      "1; rint(div(sub(y, a), b))") \
    X(REMAINDER,   remainder,  "remainder",  2, FLOATS,            25, "math/fmod.h", \
      "1; rint(div(sub(y, a), b))") \
    X(COPYSIGN,    copysign,   "copysign",   2, FLOATS,             2, "math/sign.h", \
      "mul(sign(a), copysign(1, b)); 0") \
    X(FDIM,        fdim,       "fdim",       2, FLOATS,             3, "math/sign.h", \
      "?lt(b, a); -?lt(b, a)") \
    X(FLOAT_SIGN,  sign,       nullptr,         1, FLOATS,             5, "math/sign.h", nullptr) \
    X(FLOAT_CLIP,  clip,       nullptr,         3, FLOATS,             8, "math/sign.h", \
      "?eq(y, a); ?and(not(eq(y, a)), not(eq(y, c))); ?and(not(eq(y, a)), eq(y, c))") \
    X(ISNAN,       isnan,      "isnan",      1, FLOATS_GIVES_BOOL,  2, "math/sign.h", nullptr) \
    X(ISINF,       isinf,      "isinf",      1, FLOATS_GIVES_BOOL,  2, "math/sign.h", nullptr) \
    X(ISFINITE,    isfinite,   "isfinite",   1, FLOATS_GIVES_BOOL,  2, "math/sign.h", nullptr) \
    X(RANDOM_LOW,  random_low, nullptr,         3, WORDS,             35, "random.h", nullptr) \
    X(RANDOM_HIGH, random_high, nullptr,        3, WORDS,             35, "random.h", nullptr)

/* On f64 only, in loops that run ahead. */
#define LOOKAHEAD_OPERATIONS(X) \
    X(AHEAD,        ahead,        nullptr, 2, FLOATS,  0, "math/spread.h", nullptr) \
    X(SQRT_SPREAD,  sqrt_spread,  nullptr, 1, FLOATS, 14, "math/spread.h", nullptr) \
    X(CUBE_SCALE,   cube_scale,   nullptr, 1, FLOATS,  1, "math/rsqrt_cube.h", nullptr) \
    X(CUBE_DIVISOR, cube_divisor, nullptr, 2, FLOATS,  2, "math/rsqrt_cube.h", nullptr)

/* On bands only. */
#define BAND_OPERATIONS(X) \
    X(SQUARE,          square,          nullptr, 1, FLOATS,             1, nullptr, "add(a, a)") \
    X(STORED,          stored,          nullptr, 1, FLOATS,             1, nullptr, nullptr) \
    X(EXACT_FMA,       exact_fma,       nullptr, 3, FLOATS,             3, "band/exact_fma.h", "b; a; 1") \
    X(DIRECT_RSQRT,    rsqrt,           nullptr, 1, FLOATS,            14, "band/rsqrt_cube.h", \
      "mul(-0.5, div(y, a))") \
    X(IS_HUGE,         is_huge,         nullptr, 1, FLOATS_GIVES_BOOL,  2, nullptr, nullptr) \
    X(IS_TINY,         is_tiny,         nullptr, 1, FLOATS_GIVES_BOOL,  2, nullptr, nullptr) \
    X(IS_ORDINARY,     is_ordinary,     nullptr, 1, FLOATS_GIVES_BOOL,  2, nullptr, nullptr) \
    X(IS_TINY_PRODUCT, is_tiny_product, nullptr, 2, FLOATS_GIVES_BOOL,  3, nullptr, nullptr)

/* Per component, and rewritten into the above when lowered. */
#define DERIVED_OPERATIONS(X) \
    X(NE,    ne,    "!=",    2, NUMBERS_GIVES_BOOL, 0, nullptr, nullptr) \
    X(GT,    gt,    ">",     2, NUMBERS_GIVES_BOOL, 0, nullptr, nullptr) \
    X(GE,    ge,    ">=",    2, NUMBERS_GIVES_BOOL, 0, nullptr, nullptr) \
    X(POWER, power, "^",     2, NUMBERS,            0, nullptr, nullptr) \
    X(SIGN,  sign,  "sign",  1, NUMBERS,            0, nullptr, nullptr) \
    X(CLIP,  clip,  "clip",  3, NUMBERS,            0, nullptr, nullptr) \
    X(RSQRT, rsqrt, "rsqrt", 1, FLOATS,             0, nullptr, nullptr) \
    X(RANDOM_UNIFORM, random_uniform, "random_uniform", 3, WORDS, 0, nullptr, nullptr) \
    X(RANDOM_NORMAL,  random_normal,  "random_normal",  3, WORDS, 0, nullptr, nullptr)

/* On whole vectors and matrices, and likewise rewritten. */
#define VECTOR_OPERATIONS(X) \
    X(DOT,       dot,       "dot",       2, NUMBERS, 0, nullptr, nullptr) \
    X(CROSS,     cross,     "cross",     2, NUMBERS, 0, nullptr, nullptr) \
    X(NORM,      norm,      "norm",      1, FLOATS,  0, nullptr, nullptr) \
    X(NORM2,     norm2,     "norm2",     1, NUMBERS, 0, nullptr, nullptr) \
    X(UNIT,      unit,      "unit",      1, FLOATS,  0, nullptr, nullptr) \
    X(SUM,       sum,       "sum",       1, NUMBERS, 0, nullptr, nullptr) \
    X(OUTER,     outer,     "outer",     2, NUMBERS, 0, nullptr, nullptr) \
    X(MATMUL,    matmul,    "matmul",    2, NUMBERS, 0, nullptr, nullptr) \
    X(TRANSPOSE, transpose, "transpose", 1, NUMBERS, 0, nullptr, nullptr) \
    X(TRACE,     trace,     "trace",     1, NUMBERS, 0, nullptr, nullptr) \
    X(DET,       det,       "det",       1, NUMBERS, 0, nullptr, nullptr) \
    X(INVERSE,   inverse,   "inverse",   1, FLOATS,  0, nullptr, nullptr) \
    X(SINCOS,    sincos,    "sincos",    1, FLOATS,  0, nullptr, nullptr) \
    X(ANY,       any,       "any",       1, BOOLS,   0, nullptr, nullptr) \
    X(ALL,       all,       "all",       1, BOOLS,   0, nullptr, nullptr)
/* clang-format on */

#define ALL_OPERATIONS(X) \
    PRIMITIVE_OPERATIONS(X) \
    LIBRARY_OPERATIONS(X) \
    LOOKAHEAD_OPERATIONS(X) BAND_OPERATIONS(X) DERIVED_OPERATIONS(X) VECTOR_OPERATIONS(X)

#define OPERATION_ID(id, ...) OP_##id,
typedef enum { OP_NONE, ALL_OPERATIONS(OPERATION_ID) OP_COUNT } operation;

typedef struct {
    const char *name;
    const char *spelling;
    int arity;
    operand_rule rule;
    int cost;
    const char *header, *partials;
} operation_info;

extern const operation_info operations[OP_COUNT];

/* OP_NONE if no built-in function has that name. */
operation find_builtin(const char *name);
bool is_vector_operation(operation op);
bool gives_bool(operation op);

#endif
