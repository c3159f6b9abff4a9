/* What bands need besides their operations: range checks, and planes that do not depend on fusion. */
#include "gen/lower/lowering.h"

static int new_site(lowering *l)
{
    PUSH(l->memory, l->kernel->sites, (ir_site){FAULT_OVERFLOW, .where = l->where});
    return l->kernel->sites.count - 1;
}

static void check(lowering *l, bool can_stop)
{
    builder *b = &l->b;
    if (!b->unchecked.count)
        return;
    const range_faults faults = take_range_faults(b);
    if (!l->outgrown) {
        if (!is_integer_constant(b, build_2(b, OP_OR, faults.overflowed, faults.underflowed), false))
            refuse(l, l->where, "this constant leaves the range of a band; choose other units");
        return;
    }
    const value active = active_mask(l);
    if (l->seeds)
        BUILD(b, IR_CHECKPOINT, SCALAR_INVALID, .subject = new_site(l), .args = {0, 0, active});
    /* The runtime gives a fault record only to a kernel with a site. */
    if (BUILD(b, IR_UNDERFLOW, SCALAR_INVALID,
              .args = {0, 0, build_2(b, OP_AND, active, faults.underflowed)}) &&
        !l->kernel->sites.count)
        new_site(l);
    if (can_stop)
        require(l, build_1(b, OP_NOT, faults.overflowed), (ir_site){FAULT_OVERFLOW, .where = l->where}, 0);
    else
        BUILD(b, IR_FAULT, SCALAR_INVALID, .subject = new_site(l),
              .args = {0, build_integer(b, SCALAR_I64, 0), build_2(b, OP_AND, active, faults.overflowed)});
}

void check_bands(lowering *l)
{
    check(l, true);
}

void report_bands(lowering *l)
{
    check(l, false);
}

/* A term launched alone would store its planes here. */
void round_planes(lowering *l, int first_change)
{
    const change_list before = first_changes(l, first_change, l->shared_slots);
    for (int k = 0; k < before.count; k++) {
        const slot s = l->slots.items[before.items[k].slot];
        if (s.type == SCALAR_BAND && s.current != before.items[k].held)
            write_slot(l, before.items[k].slot, build_1(&l->b, OP_STORED, s.current));
    }
}
