/* The compiler's own loops. All lanes run them, and they carry only their counter. */
#include "gen/lower/lowering.h"

value begin_counting(lowering *l, value trips)
{
    builder *b = &l->b;
    check_bands(l);
    const value counter =
        BUILD(b, IR_CARRY, SCALAR_I64, .args = {build_integer(b, SCALAR_I64, 0)}, .name = "k");
    BUILD(b, IR_LOOP, SCALAR_INVALID,
          .subject = is_constant(b, trips) ? (int)inst_at(b, trips)->constant.i : 1);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID, .args = {build_2(b, OP_LT, counter, trips)});
    return counter;
}

value begin_halving(lowering *l, value count)
{
    builder *b = &l->b;
    const value half = build_2(b, OP_SHR, count, build_integer(b, SCALAR_I64, 1));
    const value distance = BUILD(b, IR_CARRY, SCALAR_I64, .args = {half}, .name = "distance");
    BUILD(b, IR_LOOP, SCALAR_INVALID, .subject = 1);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID,
          .args = {build_2(b, OP_LT, build_integer(b, SCALAR_I64, 0), distance)});
    return distance;
}

static void end_uniform_loop(lowering *l, value counter, operation step)
{
    builder *b = &l->b;
    report_bands(l);
    const value next = build_2(b, step, counter, build_integer(b, SCALAR_I64, 1));
    inst_at(b, counter)->args[1] = next;
    BUILD(b, IR_END_LOOP, SCALAR_INVALID, .name = nullptr);
}

void end_counting(lowering *l, value counter)
{
    end_uniform_loop(l, counter, OP_ADD);
}

void end_halving(lowering *l, value distance)
{
    end_uniform_loop(l, distance, OP_SHR);
}
