/* Shared by stage_plan.c, which chooses where stages start, and stages.c, which cuts there. */
#ifndef GEN_PASSES_STAGES_H
#define GEN_PASSES_STAGES_H

#include "gen/ir/ir.h"

const bool *plan_stages(arena *memory, const ir_code *code); /* by value: whether one starts there */

/* A later stage gets such a value again, where others are kept for it. */
bool is_fetched_again(const ir_inst *code, value v);
bool can_be_kept(const ir_inst *code, value v);

#endif
