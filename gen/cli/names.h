/* Finds what the command line names in a module. Each returns an index, or -1 after reporting. */
#ifndef GEN_CLI_NAMES_H
#define GEN_CLI_NAMES_H

#include "dsl/arena.h"

#include <aether/module.h>

/* Leaves out the last domain where that only holds the globals. */
static inline int named_domain_count(const aeth_module *module)
{
    return module->domain_count - module->has_globals;
}

int find_kernel(arena *memory, const aeth_module *module, const char *name);
int find_param(arena *memory, const aeth_module *module, const char *name);
int find_domain(arena *memory, const aeth_module *module, const char *name);

/* `name` is domain.member, a global, or a member that one domain alone has. */
int find_member(arena *memory, const aeth_module *module, const char *name);

#endif
