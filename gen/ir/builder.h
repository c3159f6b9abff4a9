/* Appends instructions. A pure one is first folded, simplified where that keeps
 * every bit, and shared with an equal one that is still in scope. */
#ifndef GEN_IR_BUILDER_H
#define GEN_IR_BUILDER_H

#include "gen/ir/ir.h"

typedef struct {
    value next_in_bucket;
    int scope;
    int known; /* 1 or -1 while a bool is known to be true or false */
} value_facts;

typedef struct {
    arena *memory;
    ir_code code;
    LIST(value_facts) facts;
    value *buckets;
    int bucket_count;
    int_list open_scopes; /* innermost last */
    LIST(bool) scope_is_open;
    int cost; /* of everything appended */
    const source_file *file;
    int line;
    bool keeps_kinks; /* derivatives are still to come, and at a tie they follow the first operand */
    bool is_late;     /* so rewrites may hide a uniform condition or the range of an integer */
    bool watches_bands;
    LIST(struct band_result {
        ir_inst operation;
        value result;
    })
    unchecked; /* if so: see band_range.c */
} builder;

builder builder_new(arena *memory);

/* Valid until the next instruction is appended. */
ir_inst *inst_at(const builder *b, value v);

/* May return an earlier value, or 0 for an effect under a false mask. */
value build(builder *b, ir_inst inst);
#define BUILD(b, opcode, of, ...) build(b, (ir_inst){.op = (opcode), .type = (of), __VA_ARGS__})

/* Readies an instruction of other code to be built here: copy[] maps its operands, and its line becomes
 * current. */
ir_inst translate(builder *b, ir_inst inst, const value *copy);

/* Once all of `old` is copied, gives each CARRY its later operand. */
void relink_carries(builder *b, const ir_code *old, const value *copy);

value build_constant(builder *b, scalar of, number constant);
value build_integer(builder *b, scalar of, int64_t n); /* as any type, floats and bool too */
value build_1(builder *b, operation op, value x);
value build_2(builder *b, operation op, value x, value y);
value build_3(builder *b, operation op, value x, value y, value z);
value build_select(builder *b, value condition, value yes, value no);
value build_in_range(builder *b, value index, value limit);
value build_cast(builder *b, scalar to, value x);

value build_pack(builder *b, value x); /* both leave alone a type that is stored as it is */
value build_unpack(builder *b, scalar of, value stored);

bool is_constant(const builder *b, value v);
bool is_integer_constant(const builder *b, value v, int64_t n); /* bools too */

/* Until called again with holds false, uses of the bool read true. */
void assume(builder *b, value condition, bool holds);
value as_assumed(builder *b, value v);

bool is_in_scope(const builder *b, value v);

/* band_range.c: whether any band operation built since the last call has left the range. */
typedef struct {
    value overflowed, underflowed;
} range_faults;
range_faults take_range_faults(builder *b);

/* identities.c: a simpler equivalent of a pure instruction, or 0. */
value apply_identities(builder *b, const ir_inst *inst);

#endif
