#include "gen/ir/builder.h"

enum { BAND_SIZE = 8 }; /* what an operation on bands counts for, when inlining and unrolling */

builder builder_new(arena *memory)
{
    builder b = {.memory = memory};
    PUSH(memory, b.code, (ir_inst){.is_invariant = true});
    PUSH(memory, b.facts, (value_facts){});
    PUSH(memory, b.open_scopes, 0);
    PUSH(memory, b.scope_is_open, true);
    return b;
}

ir_inst *inst_at(const builder *b, value v)
{
    return &b->code.items[v];
}

bool is_constant(const builder *b, value v)
{
    return inst_at(b, v)->op == IR_CONSTANT;
}

bool is_integer_constant(const builder *b, value v, int64_t n)
{
    return is_constant(b, v) && !is_float(inst_at(b, v)->type) && inst_at(b, v)->constant.i == n;
}

void assume(builder *b, value condition, bool holds)
{
    b->facts.items[condition].known = holds;
    if (inst_at(b, condition)->op == OP_NOT)
        b->facts.items[inst_at(b, condition)->args[0]].known = -(int)holds;
}

value as_assumed(builder *b, value v)
{
    const int known = b->facts.items[v].known;
    return known ? build_integer(b, SCALAR_BOOL, known > 0) : v;
}

bool is_in_scope(const builder *b, value v)
{
    return b->scope_is_open.items[b->facts.items[v].scope];
}

static bool commutes(int op)
{
    return op == OP_ADD || op == OP_MUL || op == OP_FMA || op == OP_FMS || op == OP_FNMA || op == OP_EQ ||
           op == OP_AND || op == OP_OR || op == OP_XOR;
}

static value *bucket_of(const builder *b, const ir_inst *inst)
{
    const value *args = inst->args;
    const uint64_t parts[] = {(uint64_t)inst->op << 8 | inst->type, (uint64_t)args[0] + (uint64_t)args[1],
                              (uint64_t)args[0] * (uint64_t)args[1],
                              (uint64_t)args[2] << 32 | (uint32_t)inst->subject, inst->constant.u};
    uint64_t hash = 0;
    for (int k = 0; k < COUNT_OF(parts); k++)
        hash = (hash ^ parts[k] ^ (hash ^ parts[k]) >> 32) * 0x9e3779b97f4a7c15U;
    return &b->buckets[(hash >> 32) % (uint64_t)b->bucket_count];
}

static bool same_limbs(number a, number b)
{
    return a.limbs[0] == b.limbs[0] && a.limbs[1] == b.limbs[1] && a.limbs[2] == b.limbs[2];
}

static bool same_instruction(const ir_inst *a, const ir_inst *b)
{
    const bool straight = a->args[0] == b->args[0] && a->args[1] == b->args[1];
    const bool swapped = commutes(a->op) && a->args[0] == b->args[1] && a->args[1] == b->args[0];
    return a->op == b->op && a->type == b->type && (straight || swapped) && a->args[2] == b->args[2] &&
           a->subject == b->subject && a->constant.u == b->constant.u && same_limbs(a->constant, b->constant);
}

static value find_equal(builder *b, const ir_inst *inst)
{
    for (value *link = b->bucket_count ? bucket_of(b, inst) : nullptr; link && *link;) {
        value_facts *facts = &b->facts.items[*link];
        if (!is_in_scope(b, *link))
            *link = facts->next_in_bucket;
        else if (same_instruction(inst_at(b, *link), inst))
            return *link;
        else
            link = &facts->next_in_bucket;
    }
    return 0;
}

static void remember(builder *b, value newest)
{
    value first = newest;
    if (newest >= b->bucket_count) {
        b->bucket_count = 4 * newest + 13;
        b->buckets = NEW(b->memory, value, b->bucket_count);
        first = 1;
    }
    for (value v = first; v <= newest; v++) {
        if (class_of(inst_at(b, v)->op) != IR_PURE)
            continue;
        value *bucket = bucket_of(b, inst_at(b, v));
        b->facts.items[v].next_in_bucket = *bucket;
        *bucket = v;
    }
}

/* Whether the host can compute it ahead of the launch, given its operands. */
static bool suits_host(int op)
{
    return op < OP_COUNT || op == IR_CONSTANT || op == IR_PARAM || op == IR_TABLE || op == IR_COUNT ||
           op == IR_GRID || op == IR_SELECT || op == IR_CAST || op == IR_IN_RANGE || op == IR_PACK ||
           op == IR_UNPACK;
}

static value append(builder *b, ir_inst inst)
{
    inst.is_invariant = suits_host(inst.op);
    for (int k = 0; k < 3 && inst.is_invariant; k++)
        inst.is_invariant = inst_at(b, inst.args[k])->is_invariant;
    inst.is_varying = false;
    inst.file = b->file;
    inst.line = b->line;
    b->cost += cost_of(&inst) == 0 ? 0 : inst.type == SCALAR_BAND ? BAND_SIZE : 1;

    if (closes_region(inst.op))
        b->scope_is_open.items[b->open_scopes.items[--b->open_scopes.count]] = false;
    /* Invariants are computed ahead of the body, so they are in scope everywhere. */
    const int scope = inst.is_invariant ? 0 : b->open_scopes.items[b->open_scopes.count - 1];
    PUSH(b->memory, b->code, inst);
    PUSH(b->memory, b->facts, (value_facts){.scope = scope});
    if (opens_region(inst.op)) {
        PUSH(b->memory, b->open_scopes, b->scope_is_open.count);
        PUSH(b->memory, b->scope_is_open, true);
    }
    return b->code.count - 1;
}

static value try_folding(builder *b, const ir_inst *inst)
{
    number args[3];
    for (int k = 0; k < 3; k++) {
        if (inst->args[k] && !is_constant(b, inst->args[k]))
            return 0;
        args[k] = inst_at(b, inst->args[k])->constant;
    }
    const scalar from = inst_at(b, inst->args[0])->type;
    if (inst->op < OP_COUNT)
        return build_constant(b, inst->type, fold_operation((operation)inst->op, from, args));
    if (inst->op == IR_PACK)
        return build_constant(b, inst->type, fold_pack(args[0]));
    if (inst->op == IR_CAST)
        return build_constant(b, inst->type, fold_cast(inst->type, from, args[0]));
    return inst->op == IR_IN_RANGE ? build_integer(b, SCALAR_BOOL, args[0].u < args[1].u) : 0;
}

value build(builder *b, ir_inst inst)
{
    for (int k = 0; k < 3; k++)
        inst.args[k] = as_assumed(b, inst.args[k]);
    if (class_of(inst.op) == IR_EFFECT && is_integer_constant(b, inst.args[2], false))
        return 0;
    if (class_of(inst.op) != IR_PURE)
        return append(b, inst);

    value v = try_folding(b, &inst);
    const value simpler = v ? 0 : apply_identities(b, &inst);
    v = v ? v : simpler;
    v = v ? v : find_equal(b, &inst);
    if (!v)
        remember(b, v = append(b, inst));
    if (!inst_at(b, v)->name)
        inst_at(b, v)->name = inst.name;
    if (b->watches_bands && inst.type == SCALAR_BAND && !simpler &&
        (inst.op < OP_COUNT || inst.op == IR_CAST))
        PUSH(b->memory, b->unchecked, (struct band_result){inst, v});
    return v;
}

ir_inst translate(builder *b, ir_inst inst, const value *copy)
{
    for (int k = 0; k < 3; k++)
        inst.args[k] = copy[inst.args[k]];
    b->file = inst.file;
    b->line = inst.line;
    return inst;
}

void relink_carries(builder *b, const ir_code *old, const value *copy)
{
    for (value v = 1; v < old->count; v++)
        if (old->items[v].op == IR_CARRY)
            inst_at(b, copy[v])->args[1] = copy[old->items[v].args[1]];
}

value build_constant(builder *b, scalar of, number constant)
{
    return BUILD(b, IR_CONSTANT, evaluated_as(of),
                 .constant = of == SCALAR_BAND ? with_limbs(constant) : constant);
}

value build_integer(builder *b, scalar of, int64_t n)
{
    const number given = {.i = n};
    return build_constant(b, of, of == SCALAR_BOOL ? given : fold_cast(evaluated_as(of), SCALAR_I64, given));
}

value build_3(builder *b, operation op, value x, value y, value z)
{
    return BUILD(b, (int)op, gives_bool(op) ? SCALAR_BOOL : inst_at(b, x)->type, .args = {x, y, z});
}

value build_2(builder *b, operation op, value x, value y)
{
    return build_3(b, op, x, y, 0);
}

value build_1(builder *b, operation op, value x)
{
    return build_3(b, op, x, 0, 0);
}

value build_select(builder *b, value condition, value yes, value no)
{
    return BUILD(b, IR_SELECT, inst_at(b, yes)->type, .args = {condition, yes, no});
}

value build_in_range(builder *b, value index, value limit)
{
    return BUILD(b, IR_IN_RANGE, SCALAR_BOOL, .args = {index, limit});
}

value build_cast(builder *b, scalar to, value x)
{
    const scalar from = inst_at(b, x)->type;
    to = evaluated_as(to);
    if (from == to)
        return x;
    if (from == SCALAR_BOOL) {
        const value one = build_integer(b, to, 1);
        return build_select(b, x, one, build_integer(b, to, 0));
    }
    if (to == SCALAR_BOOL)
        return build_1(b, OP_NOT, build_2(b, OP_EQ, x, build_integer(b, from, 0)));
    return BUILD(b, IR_CAST, to, .args = {x});
}

value build_pack(builder *b, value x)
{
    const scalar of = inst_at(b, x)->type;
    return stored_as(of) == of ? x : BUILD(b, IR_PACK, stored_as(of), .args = {x});
}

value build_unpack(builder *b, scalar of, value stored)
{
    return stored_as(of) == of ? stored
                               : BUILD(b, IR_UNPACK, of, .args = {stored}, .name = inst_at(b, stored)->name);
}
