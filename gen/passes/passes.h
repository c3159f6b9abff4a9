/* Passes over a lowered kernel. Each replaces kernel->code, allocating from `memory`. */
#ifndef GEN_PASSES_PASSES_H
#define GEN_PASSES_PASSES_H

#include "gen/ir/ir.h"

void optimize(arena *memory, ir_kernel *kernel);

void find_varying(ir_kernel *kernel);
void remove_dead_values(arena *memory, ir_kernel *kernel);
void simplify(arena *memory, ir_kernel *kernel);
void combine_siblings(arena *memory, ir_kernel *kernel);
void schedule(arena *memory, ir_kernel *kernel);

/* Keeps just the instructions in `order`, in that order. */
void reorder(arena *memory, ir_kernel *kernel, int_list order);

/* For each marker that opens a region, the one that closes it. */
value *find_region_ends(arena *memory, const ir_code *code);

#endif
