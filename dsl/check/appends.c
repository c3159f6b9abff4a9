/* append domain(field = value, ...); */
#include "dsl/check/checker.h"

static bool check_setting(checker *c, const decl *domain, expr *setting, map *given)
{
    if (setting->kind != EXPR_NAMED) {
        error_at(c->diags, setting->where, "name the field that this is for: field = value");
        return false;
    }
    expr *value = check_expr(c, setting->args.items[0]);
    decl *field = member_of(domain, setting->name);
    if (!field) {
        report_no_member(c, setting->where, domain, setting->name);
        return false;
    }
    if (field->kind != DECL_FIELD)
        error_at(c->diags, setting->where, "'%s' is not a field; a new row's planes start cleared",
                 field->name->text);
    else if (FIND(bool, *given, field))
        error_at(c->diags, setting->where, "'%s' is given twice", field->name->text);
    *ENTRY(bool, *given, field) = true;
    setting->decl = field;
    setting->args.items[0] = convert_to_type(c, value, field->type, true);
    return true;
}

void check_append(checker *c, stmt *s)
{
    expr *call = s->value;
    decl *domain = call->name->global;
    if (c->function->kind == DECL_FN)
        error_at(c->diags, s->where, "a fn changes nothing; make '%s' a term to append",
                 c->function->name->text);
    if (domain && domain->kind == DECL_GRID) {
        error_at(c->diags, call->where, "a grid keeps its cells; rows can only be appended to a domain");
        return;
    }
    if (!domain || domain->kind != DECL_DOMAIN) {
        report_unknown(c, call->where, call->name, WANT_DOMAIN);
        return;
    }
    call->decl = domain;

    map given = {.memory = c->memory};
    bool all_known = true;
    for (int k = 0; k < call->args.count; k++)
        all_known = check_setting(c, domain, call->args.items[k], &given) && all_known;
    PUSH(c->memory, c->function->accesses, (access_record){ACCESS_APPEND, call});
    for (int k = 0; all_known && k < domain->members.count; k++) {
        const decl *field = domain->members.items[k];
        if (field->kind == DECL_FIELD && !FIND(bool, given, field))
            error_at(c->diags, call->where, "a row of '%s' needs a value for '%s'", domain->name->text,
                     field->name->text);
    }
}
