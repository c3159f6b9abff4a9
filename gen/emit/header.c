/* The module's header: typed wrappers around the runtime's calls. */
#include "gen/emit/emit.h"

typedef struct {
    text *out;
    const module *m;
    name_table names;
    const char *model, *instance; /* the handle's type, and a call that unwraps `model` */
} header;

/* A user's name that would repeat an earlier one gets a trailing underscore. */
static const char *public_name(header *h, const char *verb, const char *noun)
{
    return claim_name(&h->names, format(h->m->memory, "%s_%s%s", h->m->name, verb, noun));
}

static const char *c_type(scalar of)
{
    static const char *const names[] = {nullptr,    "bool",  "int32_t", "int64_t", "uint32_t",
                                        "uint64_t", "float", "double",  "double"};
    return names[of];
}

static void print_wrapper(const header *h, const char *name, const char *parameters, const char *callee,
                          int id, const char *arguments)
{
    text_print(h->out, "static inline aeth_status %s(%s *model%s)\n{\n    return aeth_%s(%s, %d%s);\n}\n\n",
               name, h->model, parameters, callee, h->instance, id, arguments);
}

static void print_lifetime(header *h)
{
    const char *descriptor = public_name(h, "module", ""), *unwrap = public_name(h, "instance", "");
    h->model = public_name(h, "model", "");
    h->instance = format(h->m->memory, "%s(model)", unwrap);
    text_print(h->out, "extern const aeth_module %s;\n\ntypedef struct %s %s;\n\n", descriptor, h->model,
               h->model);
    text_print(h->out,
               "/* For the calls of aether.h that have no wrapper here. */\n"
               "static inline aeth_instance *%s(%s *model)\n{\n    return (aeth_instance *)model;\n}\n\n",
               unwrap, h->model);
    text_print(h->out,
               "static inline aeth_status %s(aeth_context *context, %s **model)\n{\n"
               "    aeth_instance *instance = NULL;\n"
               "    const aeth_status status = aeth_create(context, &%s, model ? &instance : NULL);\n"
               "    if (model)\n        *model = (%s *)instance;\n    return status;\n}\n\n",
               public_name(h, "create", ""), h->model, descriptor, h->model);
    text_print(h->out, "static inline aeth_status %s(%s *model)\n{\n    return aeth_destroy(%s);\n}\n\n",
               public_name(h, "destroy", ""), h->model, h->instance);
}

static void print_sizing(header *h, const decl *domain)
{
    const char *name = domain->name->text;
    text_print(h->out, "/* %s %s */\nenum { %s = %d };\n\n", domain->rank ? "grid" : "domain", name,
               public_name(h, "domain_", name), domain->id);
    if (domain->rank) {
        static const char *const extents[] = {"int64_t nx", "int64_t nx, int64_t ny",
                                              "int64_t nx, int64_t ny, int64_t nz"};
        text_print(h->out,
                   "static inline aeth_status %s(%s *model, %s)\n{\n    const int64_t shape[] = {%.*s};\n"
                   "    return aeth_resize_grid(%s, %d, shape);\n}\n\n",
                   public_name(h, "resize_", name), h->model, extents[domain->rank - 1], 4 * domain->rank - 2,
                   "nx, ny, nz", h->instance, domain->id);
    } else {
        print_wrapper(h, public_name(h, "resize_", name), ", int64_t count", "resize", domain->id, ", count");
        print_wrapper(h, public_name(h, "reserve_", name), ", int64_t capacity", "reserve", domain->id,
                      ", capacity");
    }
    text_print(h->out, "static inline int64_t %s(%s *model)\n{\n    return aeth_count(%s, %d);\n}\n\n",
               public_name(h, "count_", name), h->model, h->instance, domain->id);
}

static void print_domain(header *h, const decl *domain)
{
    if (!domain->is_global)
        print_sizing(h, domain);
    for (int k = 0; k < domain->members.count; k++) {
        const decl *member = domain->members.items[k];
        const char *spelled = member_spelling(h->m->memory, member);
        text_print(h->out, "/* %s: %s, %s */\nenum { %s = %d };\n\n", member->name->text,
                   type_name(h->m->memory, member->type), policy_names[member->policy],
                   public_name(h, "member_", spelled), member->id);
        print_wrapper(h, public_name(h, "open_", spelled), ", aeth_access access, aeth_view *view", "open",
                      member->id, ", access, view");
        if (member->kind == DECL_PLANE)
            print_wrapper(h, public_name(h, "clear_", spelled), "", "clear", member->id, "");
    }
}

static void print_param(header *h, const decl *param)
{
    arena *memory = h->m->memory;
    const type of = param->type;
    text_print(h->out, "/* param %s: %s%s */\n", param->name->text, type_name(memory, of),
               param->values ? "" : ", which must be set");
    const char *parameter = of.rank
                                ? format(memory, ", const %s value[%d]", c_type(of.scalar), type_width(of))
                                : format(memory, ", %s value", c_type(of.scalar));
    print_wrapper(h, public_name(h, "set_", param->name->text), parameter, "set_param", param->id,
                  of.rank ? ", value" : ", &value");
}

void print_header(text *out, const module *m)
{
    header h = {out, m, .names = {.memory = m->memory}};
    print_banner(out, m);
    text_print(out, "#ifndef AETH_MODULE_%s\n#define AETH_MODULE_%s\n\n#include <aether.h>\n\n", m->name,
               m->name);
    text_print(out, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    print_lifetime(&h);
    for (int id = 0; id < m->unit->domains.count; id++)
        print_domain(&h, m->unit->domains.items[id]);
    for (int id = 0; id < m->unit->params.count; id++)
        print_param(&h, m->unit->params.items[id]);
    for (int k = 0; k < m->kernels.count; k++) {
        const decl *launch = m->kernels.items[k].ir.source;
        text_print(out, "/* Launches %s %s%s. */\n", launch->name->text,
                   launch->domain->is_global ? "once"
                   : launch->on_ghosts       ? "over the ghosts of "
                                             : "over ",
                   launch->domain->name->text);
        print_wrapper(&h, public_name(&h, "", launch->name->text), "", "launch", k, "");
    }
    text_print(out, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}
