/* The pipeline: load, check, lower, optimize, print. */
#include "gen/compile.h"

#include "dsl/ceilings.h"
#include "dsl/load.h"
#include "gen/emit/emit.h"
#include "gen/lower/lower.h"
#include "gen/passes/passes.h"

#include <string.h>

static void name_outputs(arena *memory, const char *path, module *m, compile_result *result)
{
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path, *dot = strrchr(file, '.');
    result->stem = arena_string(memory, file, dot && dot > file ? (size_t)(dot - file) : strlen(file));
    result->module = m->name = identifier_for(memory, result->stem);
    m->source_name = comment_text(memory, file);
}

static bool print_module(module *m, const compile_options *options, compile_result *result)
{
    name_outputs(m->memory, options->source, m, result);
    if (strcmp(result->stem, "aether") == 0) {
        error_at(m->unit->diags, (span){},
                 "'%s' would generate aether.h, which is the runtime's header; rename it", options->source);
        return false;
    }
    print_header(&result->header, m);
    const bool fits = print_sources(m, &result->c, options->emit_cuda ? &result->cuda : nullptr);
    print_report(&result->report, m);
    return fits;
}

bool compile(arena *memory, const compile_options *options, compile_result *result)
{
    static const scalar reals[] = {SCALAR_F64, SCALAR_F32, SCALAR_BAND};
    diagnostics diags = {.memory = memory};
    program unit = {memory, &diags, .real = reals[options->real]};
    *result = (compile_result){.header = text_new(memory),
                               .c = text_new(memory),
                               .cuda = text_new(memory),
                               .report = text_new(memory)};
    if (load_program(&unit, options->source, (search_path){options->include_dirs, options->library},
                     options->defines))
        check_program(&unit, options->contract ? evaluate_contracted : evaluate_uncontracted);
    result->inputs = unit.paths;
    if (diags.errors)
        return false;

    module m = {memory, &unit, .globals.memory = memory, .table_names.memory = memory};
    arena *kernel_memory = NEW(memory, arena, unit.launches.count);
    int budget = MAX_OPERATIONS;
    bool succeeded = true;
    for (int k = 0; succeeded && k < unit.launches.count; k++) {
        ir_kernel kernel;
        succeeded = lower_kernel(&kernel_memory[k], &unit, unit.launches.items[k], options->contract, &budget,
                                 &kernel) &&
                    optimize(&kernel_memory[k], &kernel, options->contract);
        if (succeeded)
            PUSH(memory, m.kernels, summarize(memory, &kernel));
    }
    succeeded = succeeded && print_module(&m, options, result);
    for (int k = 0; k < unit.launches.count; k++)
        arena_free(&kernel_memory[k]);
    return succeeded;
}
