/* Random floats from the two halves of a Philox block. */
#include "gen/lower/lowering.h"

#include <math.h>

static value scaled(builder *b, scalar to, value integer, double scale)
{
    const value factor = build_cast(b, to, build_constant(b, SCALAR_F64, (number){.f = scale}));
    return build_2(b, OP_MUL, build_cast(b, to, integer), factor);
}

/* The top bits as an odd multiple of 2^-bits, which is never 0. */
static value fraction(builder *b, scalar to, value word, int bits)
{
    const value top = build_2(b, OP_SHR, word, build_integer(b, SCALAR_U64, 64 - bits));
    const value odd = build_2(b, OP_BIT_OR, top, build_integer(b, SCALAR_U64, 1));
    return scaled(b, to, build_cast(b, bits < 32 ? SCALAR_I32 : SCALAR_I64, odd), ldexp(1, -bits));
}

value lower_random(lowering *l, const expr *e, value seed, value sample, value draw)
{
    builder *b = &l->b;
    const scalar to = e->type.scalar;
    if (e->op == OP_RANDOM_UNIFORM)
        return fraction(b, to, build_3(b, OP_RANDOM_LOW, seed, sample, draw), to == SCALAR_F32 ? 24 : 53);

    /* Box and Muller, on another block than the uniform draw with these arguments has. */
    draw = build_2(b, OP_BIT_XOR, draw, build_integer(b, SCALAR_U64, INT64_MIN));
    const value logarithm =
        build_1(b, OP_LOG, fraction(b, to, build_3(b, OP_RANDOM_LOW, seed, sample, draw), 63));
    const value radius = build_1(b, OP_SQRT, build_2(b, OP_MUL, build_integer(b, to, -2), logarithm));
    const value turn = build_cast(b, SCALAR_I64, build_3(b, OP_RANDOM_HIGH, seed, sample, draw));
    return build_2(b, OP_MUL, radius, build_1(b, OP_SIN, scaled(b, to, turn, ldexp(M_PI, -64))));
}
