/* Declares what a kernel's body keeps in memory: its local arrays, and what it parks between phases. */
#include "gen/emit/printer.h"

static void print_fields(printer *p, text *out, bool are_parked, int word_bytes)
{
    const ir_arrays locals = p->kernel->ir.locals;
    for (int k = 0; k < locals.count; k++) {
        const ir_array *array = &locals.items[k];
        if (array->is_parked != are_parked ||
            (word_bytes && (array->type == SCALAR_BAND ? 4 : scalar_bytes(array->type)) != word_bytes))
            continue;
        const char *name = claim_numbered(&p->names, array->name);
        text_print(out, "    %sv %s[%d", scalar_name(array->type), name, array->length);
        if (array->group)
            text_print(out, " * %d / AETH_STEP_OF(%s_, %d)", array->group, p->kernel->prefix, array->group);
        text_print(out, "];\n");
        p->locals[k] = format(p->memory, "%s->%s", are_parked ? "parked" : "local", name);
    }
}

bool print_arrays(printer *p, text *out)
{
    const kernel_summary *kernel = p->kernel;
    if (kernel->ir.source->group)
        text_print(out, "enum { %s_lanes = AETH_GROUP_LANES(%d, %s) };\n\n", kernel->prefix,
                   kernel->ir.source->group, bool_literal(kernel->shares_threads));
    if (kernel->ir.refilled_loop) {
        text_print(out, "typedef struct {\n    i64v number;\n");
        print_fields(p, out, true, 8);
        text_print(out, "    i32v going;\n");
        print_fields(p, out, true, 4);
        text_print(out, "} %s_parked;\n\n", kernel->prefix);
    }
    text fields = text_new(p->memory);
    print_fields(p, &fields, false, 0);
    if (fields.length)
        text_print(out, "typedef struct {\n%s} %s_locals;\n\n", fields.data, kernel->prefix);
    return fields.length > 0;
}
