/* The command line, checked as far as is possible without the model. */
#ifndef GEN_CLI_OPTIONS_H
#define GEN_CLI_OPTIONS_H

#include "gen/cli/shapes.h"
#include "gen/compile.h"

typedef enum { ACTION_GENERATE, ACTION_RUN, ACTION_BUILD, ACTION_HELP, ACTION_VERSION } cli_action;

/* NAME=VALUE, split at the first '='. */
typedef struct {
    const char *name, *value;
} assignment;

typedef LIST(assignment) assignment_list;

/* DOMAIN=N[,NY,NZ] */
typedef struct {
    const char *domain;
    domain_shape shape;
} domain_size;

typedef LIST(domain_size) size_list;

typedef struct {
    string_list kernels, first, prints;
    assignment_list inputs, outputs, settings;
    size_list sizes, capacities;
    int64_t steps, ranks;
    int64_t threads; /* 0: all */
    bool on_cuda, time;
} run_options;

typedef struct {
    char **words; /* as main() got them */
    cli_action action;
    compile_options compile;
    const char *folder;  /* -o, or nullptr */
    const char *depfile; /* or nullptr */
    const char *library; /* what build writes */
    bool writes_files;   /* run and build do so only if given -o, --depfile or --check */
    bool emit_c, emit_cuda, check, report;
    run_options run;
} cli_options;

extern const char usage_text[];

/* Reports a usage error and returns false. */
bool parse_options(arena *memory, int argc, char **argv, cli_options *options);

#endif
