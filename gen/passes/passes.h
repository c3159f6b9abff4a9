/* Passes over a lowered kernel. Those that take `memory` replace kernel->code, allocating from it. */
#ifndef GEN_PASSES_PASSES_H
#define GEN_PASSES_PASSES_H

#include "gen/ir/ir.h"

/* Returns false after reporting an error. */
bool optimize(arena *memory, ir_kernel *kernel, bool contract);

bool differentiate(arena *memory, ir_kernel *kernel, bool contract);

void find_varying(ir_kernel *kernel);
void remove_dead_values(arena *memory, ir_kernel *kernel);
void simplify(arena *memory, ir_kernel *kernel);
void combine_siblings(arena *memory, ir_kernel *kernel);
int choose_refilled_loop(const ir_kernel *kernel); /* 0 for none */
bool split_into_phases(arena *memory, ir_kernel *kernel);
void schedule(arena *memory, ir_kernel *kernel);
void look_ahead(arena *memory, ir_kernel *kernel);
void cut_into_stages(arena *memory, ir_kernel *kernel);
void share_places(arena *memory, ir_kernel *kernel);

bool gains_from_quick_form(const ir_kernel *kernel);
bool expects_all_checks(const ir_kernel *kernel); /* in that form */
bool is_faster_one_by_one(const ir_kernel *kernel);
void make_quick(arena *memory, ir_kernel *kernel);

/* Keeps just the instructions in `order`, in that order. */
void reorder(arena *memory, ir_kernel *kernel, int_list order);

/* For each marker that opens a region, the one that closes it. */
value *find_region_ends(arena *memory, const ir_code *code);

#endif
