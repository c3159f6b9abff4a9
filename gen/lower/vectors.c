/* Built-ins on whole vectors and matrices. Sums run from the first component up. */
#include "gen/lower/lowering.h"

value inner_product(lowering *l, const value *a, const value *b, int b_stride, int length)
{
    value total = build_2(&l->b, OP_MUL, a[0], b[0]);
    for (int k = 1, at = b_stride; k < length; k++, at += b_stride)
        total = multiply_add(l, a[k], b[at], total);
    return total;
}

static value reduce(lowering *l, operation op, const value *a, int stride, int length)
{
    value total = a[0];
    for (int k = 1, at = stride; k < length; k++, at += stride)
        total = build_2(&l->b, op, total, a[at]);
    return total;
}

/* Never fused, so that equal products cancel. */
static value product_difference(lowering *l, value a, value b, value c, value d)
{
    const value first = build_2(&l->b, OP_MUL, a, b);
    return build_2(&l->b, OP_SUB, first, build_2(&l->b, OP_MUL, c, d));
}

static value cross_component(lowering *l, const value *a, const value *b, int k)
{
    return product_difference(l, a[(k + 1) % 3], b[(k + 2) % 3], a[(k + 2) % 3], b[(k + 1) % 3]);
}

static value cofactor(lowering *l, const value *m, int size, int row, int column)
{
    if (size == 3) {
        const int next = (row + 1) % 3 * 3, last = (row + 2) % 3 * 3;
        return cross_component(l, m + next, m + last, column);
    }
    const value opposite = m[(1 - row) * 2 + 1 - column];
    return row == column ? opposite : build_1(&l->b, OP_NEG, opposite);
}

static value determinant(lowering *l, const value *m, int size)
{
    if (size == 2)
        return product_difference(l, m[0], m[3], m[1], m[2]);
    value cofactors[3];
    for (int column = 0; column < 3; column++)
        cofactors[column] = cofactor(l, m, size, 0, column);
    return inner_product(l, m, cofactors, 1, 3);
}

static value matmul_component(lowering *l, const expr *e, const value *a, const value *b, int k)
{
    const type right = e->args.items[1]->type;
    const int length = right.extent[0], columns = right.extent[1], row_start = k / columns * length;
    return spend(l, length) ? inner_product(l, a + row_start, b + k % columns, columns, length) : a[0];
}

/* `shared` is what all components have in common. */
static value vector_component(lowering *l, const expr *e, const value *a, const value *b, value shared, int k)
{
    const type from = e->args.items[0]->type;
    const int width = type_width(from), size = from.extent[0];
    const int row = k / e->type.extent[1], column = k % e->type.extent[1];
    switch (e->op) {
    case OP_DOT: return inner_product(l, a, b, 1, width);
    case OP_NORM2: return inner_product(l, a, a, 1, width);
    case OP_NORM:
    case OP_DET: return shared;
    case OP_UNIT: return build_2(&l->b, OP_DIV, a[k], shared);
    case OP_CROSS: return cross_component(l, a, b, k);
    case OP_SUM: return reduce(l, OP_ADD, a, 1, width);
    case OP_TRACE: return reduce(l, OP_ADD, a, size + 1, size);
    case OP_ANY: return reduce(l, OP_OR, a, 1, width);
    case OP_ALL: return reduce(l, OP_AND, a, 1, width);
    case OP_SINCOS: return build_1(&l->b, k < width ? OP_SIN : OP_COS, a[k % width]);
    case OP_OUTER: return build_2(&l->b, OP_MUL, a[row], b[column]);
    case OP_TRANSPOSE: return a[column * from.extent[1] + row];
    case OP_INVERSE: return build_2(&l->b, OP_DIV, cofactor(l, a, size, column, row), shared);
    default: return matmul_component(l, e, a, b, k);
    }
}

const value *lower_vector_operation(lowering *l, const expr *e, const value *a, const value *b)
{
    const type from = e->args.items[0]->type;
    value shared = 0;
    if (e->op == OP_NORM || e->op == OP_UNIT)
        shared = build_1(&l->b, OP_SQRT, inner_product(l, a, a, 1, type_width(from)));
    else if (e->op == OP_DET || e->op == OP_INVERSE)
        shared = determinant(l, a, from.extent[0]);
    value *results = new_values(l, e->type);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] = vector_component(l, e, a, b, shared, k);
    return results;
}
