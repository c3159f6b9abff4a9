/* An error leaves an invalid expression, about which nothing more is said. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

expr *already_reported(checker *c, span where)
{
    return new_number(c->unit, where, SCALAR_INVALID, (number){});
}

expr *invalid(checker *c, span where, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    error_at_v(c->diags, where, pattern, values);
    va_end(values);
    return already_reported(c, where);
}

expr *too_many_components(checker *c, span where)
{
    return invalid(c, where, "a type has at most %d components; use a domain", MAX_COMPONENTS);
}

const char *describe(checker *c, type of)
{
    return type_name(c->memory, of);
}
