#include "gen/cli/names.h"

#include "dsl/suggest.h"
#include "gen/cli/fail.h"

#include <string.h>

enum { MOST_LISTED = 20 };

static int find_name(arena *memory, const char *noun, const char *name, string_list known)
{
    suggestion guess = {.wanted = name};
    text listing = text_new(memory);
    for (int k = 0; k < known.count; k++) {
        if (strcmp(known.items[k], name) == 0)
            return k;
        suggest(&guess, known.items[k]);
        if (k <= MOST_LISTED)
            text_print(&listing, "%s%s", k ? ", " : "", k < MOST_LISTED ? known.items[k] : "...");
    }
    if (guess.best)
        fail("no %s named '%s'; did you mean '%s'?", noun, name, guess.best);
    else
        fail("no %s named '%s'; the model has %s", noun, name, known.count ? listing.data : "none");
    return -1;
}

int find_kernel(arena *memory, const aeth_module *module, const char *name)
{
    string_list known = {};
    for (int k = 0; k < module->kernel_count; k++)
        PUSH(memory, known, module->kernels[k].name);
    return find_name(memory, "launchable kernel or term", name, known);
}

int find_param(arena *memory, const aeth_module *module, const char *name)
{
    string_list known = {};
    for (int k = 0; k < module->param_count; k++)
        PUSH(memory, known, module->params[k].name);
    return find_name(memory, "param", name, known);
}

int find_domain(arena *memory, const aeth_module *module, const char *name)
{
    string_list known = {};
    for (int k = 0; k < named_domain_count(module); k++)
        PUSH(memory, known, module->domains[k]);
    return find_name(memory, "domain", name, known);
}

int find_member(arena *memory, const aeth_module *module, const char *name)
{
    string_list plain = {}, qualified = {};
    for (int k = 0; k < module->member_count; k++) {
        const aeth_member_info *member = &module->members[k];
        const char *domain = module->domains[member->domain];
        PUSH(memory, plain, member->name);
        PUSH(memory, qualified, format(memory, "%s%s%s", domain, *domain ? "." : "", member->name));
    }
    const int found = find_name(memory, "field or plane", name, strchr(name, '.') ? qualified : plain);
    for (int k = found + 1; found >= 0 && k < plain.count; k++) {
        if (strcmp(plain.items[k], name) == 0) {
            fail("'%s' is in more than one domain; write '%s' or '%s'", name, qualified.items[found],
                 qualified.items[k]);
            return -1;
        }
    }
    return found;
}
