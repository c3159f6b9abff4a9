/* Chooses how many SIMD registers hold each of a module's lane values. */
#include "gen/emit/emit.h"

enum {
    /* Beyond these, more interleaving costs compile time or stack and gains nothing. */
    LARGEST_INTERLEAVED_MODULE = 1500,
    LARGEST_INTERLEAVED_LOCALS = 8 << 10,
    /* With more values live at once, spills cost more than a second register for each gains. */
    MOST_PAIRED_ON_AVX2 = 11,
    MOST_PAIRED_ON_AVX512 = 20,
    /* One AVX2 register is half a cache line, and a CPU can hold only so many lines open for streaming
       stores. */
    MOST_HALF_LINES = 4,
};

/* The most lane values that are needed at once, in straight-line order. */
static int peak_pressure(const ir_code *code)
{
    arena scratch = {};
    value *last_use = NEW(&scratch, value, code->count);
    for (value v = 1; v < code->count; v++)
        for (int k = 0; k < 3; k++)
            last_use[code->items[v].args[k]] = v;
    int *ending = NEW(&scratch, int, code->count), live = 0, peak = 0;
    for (value v = 1; v < code->count; v++) {
        const bool takes_register =
            code->items[v].is_varying && code->items[v].type != SCALAR_BOOL && last_use[v] > v;
        ending[last_use[v]] += takes_register;
        live += takes_register - ending[v];
        peak = live > peak ? live : peak;
    }
    arena_free(&scratch);
    return peak;
}

typedef struct {
    int64_t size, wide, narrow; /* lane instructions: all, of 64 bits, and of 32 */
    bool has_large_locals, has_bands, waits_on_latency, waits_on_gathers, wants_few_lanes;
    int64_t cost, crowded_on_avx2,
        crowded_on_avx512; /* the last two are of the kernels that want one register */
} survey;

static void add_kernel(survey *s, const kernel_summary *kernel)
{
    const ir_inst *code = kernel->ir.code.items;
    bool serves_buckets = false;
    int overwritten = 0;
    for (value v = 1; v < kernel->ir.code.count; v++) {
        const ir_inst *inst = &code[v];
        serves_buckets = serves_buckets || (inst->op == IR_IS_COHERENT && code[inst->args[0]].is_varying);
        overwritten += inst->op == IR_STORE && !FIND(member_use, kernel->members, inst->subject)->loads;
        if (!inst->is_varying || is_consecutive(code, v))
            continue;
        s->size++;
        s->wide += is_valid(scalar_type(inst->type)) && scalar_bytes(inst->type) == 8;
        s->narrow += scalar_bytes(inst->type) == 4;
        s->has_bands |= inst->type == SCALAR_BAND;
        s->waits_on_gathers |= inst->op == IR_GATHER && !is_run(code, inst);
    }
    const int pressure = peak_pressure(&kernel->ir.code);
    s->has_large_locals |= local_bytes(&kernel->ir) > LARGEST_INTERLEAVED_LOCALS;
    s->waits_on_latency |= kernel->waits_on_latency && !serves_buckets;
    s->wants_few_lanes |= serves_buckets || pressure > MOST_TIGHT_CARRIES;

    /* Without a loop, the CPU itself overlaps one vector with the next. A bucket seldom fills 16 lanes. */
    const int crowding = kernel->has_loop ? 0 : pressure;
    s->cost += kernel->cost;
    s->crowded_on_avx2 += crowding > MOST_PAIRED_ON_AVX2 && overwritten <= MOST_HALF_LINES ? kernel->cost : 0;
    s->crowded_on_avx512 += crowding > MOST_PAIRED_ON_AVX512 || serves_buckets ? kernel->cost : 0;
}

void print_interleaving(text *out, const module *m)
{
    survey s = {};
    for (int k = 0; k < m->kernels.count; k++)
        add_kernel(&s, &m->kernels.items[k]);
    const bool is_narrow = s.has_bands || s.narrow > 3 * s.wide;
    const bool waits = s.waits_on_latency || (s.waits_on_gathers && !s.wants_few_lanes);
    const int registers = waits && s.size < LARGEST_INTERLEAVED_MODULE ? 4 : 2;
    const int ways = s.has_large_locals || s.has_bands ? 2 : registers << is_narrow;
    const bool may_halve = registers == 2 && !is_narrow;
    const int on_avx2 = may_halve && 2 * s.crowded_on_avx2 > s.cost ? 1 : ways,
              on_avx512 = may_halve && 2 * s.crowded_on_avx512 > s.cost ? 1 : ways;
    text_print(out, "#define AETH_GENERATED\n#ifndef AETH_WAYS\n#define AETH_WAYS ");
    if (on_avx2 == on_avx512)
        text_print(out, "%d", on_avx2);
    else
        text_print(out, "(AETH_REGISTER_BYTES == 64 ? %d : %d)", on_avx512, on_avx2);
    text_print(out, "\n#endif\n#define AETH_MASK_BITS %d\n\n", is_narrow ? 32 : 64);
}
