/* Loops in which every sample visits a whole domain. A GPU's block loads each tile of it once, into
 * shared memory. On a CPU the same statements are empty: all lanes share each load as it is. */
#include "gen/emit/printer.h"

enum { MOST_TILES = 16 }; /* of one kernel; each takes up to 2 KiB */

/* The counter of a loop that runs 0, 1, ... up to a limit that the launch fixes; otherwise 0. */
static value plain_counter(const ir_inst *code, const ir_inst *exit)
{
    const ir_inst *test = &code[exit->args[0]], *counter = &code[test->args[0]];
    const bool counts = test->op == OP_LT && !test->is_varying && code[test->args[1]].is_invariant &&
                        counts_by_one(code, test->args[0]);
    const ir_inst *start = &code[counter->args[0]];
    return counts && start->op == IR_CONSTANT && start->constant.i == 0 ? test->args[0] : 0;
}

string_list stage_tiles(printer *p, value exit, value end)
{
    const ir_inst *code = p->code;
    const value counter = plain_counter(code, &code[exit]);
    string_list lines = {};
    text loads = text_new(p->memory);
    for (value v = exit; counter && v < end && p->tile_count < MOST_TILES; v++) {
        const ir_inst *inst = &code[v];
        if (inst->op != IR_GATHER || inst->args[1] != counter || code[inst->args[0]].op != IR_CONSTANT ||
            !is_always_true(&code[inst->args[2]]))
            continue;
        const char *array = array_of(p, inst->subject);
        p->tiles[v] = claim_numbered(&p->names, "tile");
        p->tile_count++;
        PUSH(p->memory, lines, format(p->memory, "AETH_TILE(%s, %s);", stored_type(inst->type), p->tiles[v]));
        text_print(&loads, ", stage_%s(%s, %s, %d, %s, %s)", scalar_name(inst->type), p->tiles[v], array,
                   (int)code[inst->args[0]].constant.i, p->spelled[counter],
                   p->spelled[code[code[exit].args[0]].args[1]]);
    }
    if (lines.count)
        PUSH(p->memory, lines, format(p->memory, "AETH_STAGE(%s%s);", p->spelled[counter], loads.data));
    return lines;
}
