/* What a kernel leaves for the runtime to do when the launch ends: clears and swaps. */
#include "gen/lower/lowering.h"

void request(lowering *l, sink wanted, value mask)
{
    /* Samples can only clear global planes, and once is enough. */
    int *known = ENTRY(int, l->requests, wanted.target);
    if (!*known || l->kernel->source->domain->is_global) {
        *known = wanted.request = l->kernel->requests.count + 1;
        PUSH(l->memory, l->kernel->requests, wanted);
    }
    BUILD(&l->b, IR_REQUEST, SCALAR_INVALID, .subject = *known - 1, .args = {0, 0, mask});
}

static void swap_globals(lowering *l, const stmt *s)
{
    const place first = place_of(l, s->target), second = place_of(l, s->value);
    const value *from_first = read_place(l, &first), *from_second = read_place(l, &second);
    write_place(l, &first, from_second);
    write_place(l, &second, from_first);
}

void lower_request(lowering *l, const stmt *s)
{
    const decl *target = s->target->decl;
    if (s->kind == STMT_SWAP)
        swap_globals(l, s);
    else if (s->value)
        request(l, (sink){SINK_SWAP, target->id, .other = s->value->decl->id}, effect_mask(l));
    else
        request(l, (sink){target->kind == DECL_DOMAIN ? SINK_EMPTY : SINK_CLEAR, .target = target->id},
                effect_mask(l));
}
