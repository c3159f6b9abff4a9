#include "gen/emit/emit.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct claimed_name {
    const char *name;
    int claims;
};

static struct claimed_name *find_entry(const name_table *names, const char *name)
{
    for (uint32_t hash = hash_bytes(name, strlen(name));; hash++) {
        struct claimed_name *entry = &names->entries[hash % (uint32_t)names->capacity];
        if (!entry->name || strcmp(entry->name, name) == 0)
            return entry;
    }
}

/* Returns how often the name has been claimed, this time included. */
static int claim(name_table *names, const char *name)
{
    if (2 * names->count >= names->capacity) {
        const name_table old = *names;
        names->capacity = 2 * old.capacity + 63;
        names->entries = NEW(names->memory, struct claimed_name, names->capacity);
        for (int k = 0; k < old.capacity; k++)
            if (old.entries[k].name)
                *find_entry(names, old.entries[k].name) = old.entries[k];
    }
    struct claimed_name *entry = find_entry(names, name);
    names->count += !entry->name;
    entry->name = name;
    return ++entry->claims;
}

const char *claim_name(name_table *names, const char *wanted)
{
    while (claim(names, wanted) > 1)
        wanted = format(names->memory, "%s_", wanted);
    return wanted;
}

const char *claim_numbered(name_table *names, const char *wanted)
{
    /* Macros such as M_PI_2 end in a number too, but do not start in lower case. */
    if (!islower((unsigned char)wanted[0]))
        wanted = format(names->memory, "v_%s", wanted);
    return format(names->memory, "%s_%d", wanted, claim(names, wanted));
}

/* A prefix for other names, outside those of C's implementation and of the runtime. */
const char *identifier_for(arena *memory, const char *name)
{
    const bool is_ours = (!strncmp(name, "aeth", 4) || !strncmp(name, "AETH", 4)) &&
                         (!name[4] || !isalnum((unsigned char)name[4]));
    char *safe = format(memory, "%s%s", isalpha((unsigned char)name[0]) && !is_ours ? "" : "m_", name);
    for (char *at = safe; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return safe;
}

static bool is_plain(char c)
{
    return isalnum((unsigned char)c) || strchr(" ._+-,()", c);
}

const char *comment_text(arena *memory, const char *raw)
{
    char *safe = format(memory, "%s", raw);
    for (char *at = safe; *at; at++)
        if (!is_plain(*at))
            *at = '_';
    return safe;
}

const char *string_literal(arena *memory, const char *raw)
{
    text out = text_new(memory);
    for (; *raw; raw++)
        text_print(&out, is_plain(*raw) ? "%c" : "\\%03o", (unsigned char)*raw);
    return format(memory, "\"%s\"", out.data);
}

/* The fewest digits that read back as the same number. */
static const char *float_literal(arena *memory, bool is_f32, double x)
{
    if (!isfinite(x))
        return format(memory, "%s__builtin_%s%s(%s)", x < 0 ? "-" : "", isnan(x) ? "nan" : "inf",
                      is_f32 ? "f" : "", isnan(x) ? "\"\"" : "");
    const char *digits = nullptr;
    for (int precision = is_f32 ? 6 : 15;
         !digits || (is_f32 ? strtof(digits, nullptr) : strtod(digits, nullptr)) != x; precision++)
        digits = format(memory, "%.*g", precision, x);
    return format(memory, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_f32 ? "F" : "");
}

static const char *limb_literals(arena *memory, number n)
{
    n = with_limbs(n);
    return format(memory, "%s, %s, %s", float_literal(memory, true, n.limbs[0]),
                  float_literal(memory, true, n.limbs[1]), float_literal(memory, true, n.limbs[2]));
}

const char *bool_literal(bool holds)
{
    return holds ? "true" : "false";
}

const char *number_literal(arena *memory, scalar of, number n)
{
    if (of == SCALAR_BAND)
        return format(memory, "band_of_limbs(%s)", limb_literals(memory, n));
    if (is_float(of))
        return float_literal(memory, of == SCALAR_F32, n.f);
    if (of == SCALAR_BOOL)
        return bool_literal(n.i);
    if (is_unsigned(of))
        return format(memory, "%" PRIu64 "U", n.u);
    return n.i == INT64_MIN ? "INT64_MIN" : format(memory, "%" PRId64, n.i);
}

void print_numbers(text *out, scalar of, const number *values, int count)
{
    enum { PER_LINE = 4 };
    text_print(out, "{");
    for (int k = 0; k < count; k++)
        text_print(out, "%s%s%s", k ? "," : "",
                   count > PER_LINE && k % PER_LINE == 0 ? "\n    "
                   : k                                   ? " "
                                                         : "",
                   of == SCALAR_BAND ? format(out->memory, "{%s}", limb_literals(out->memory, values[k]))
                                     : number_literal(out->memory, of, values[k]));
    text_print(out, "}");
}

const char *stored_type(scalar of)
{
    return of == SCALAR_BOOL ? "uint8_t" : scalar_name(of);
}

const char *runtime_constant(arena *memory, const char *name)
{
    char *constant = format(memory, "AETH_%s", name);
    for (char *at = constant; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return constant;
}

const char *policy_constant(arena *memory, const decl *member)
{
    if (has_wide_cells(member))
        return member->is_global ? "AETH_EXACT" : "AETH_BINNED";
    return runtime_constant(
        memory, policy_names[member->policy == POLICY_REPRODUCIBLE ? POLICY_ATOMIC : member->policy]);
}

const char *sink_constant(int kind)
{
    static const char *const names[] = {
        "AETH_SINK_PLANE",   "AETH_SINK_ROWS",  "AETH_SINK_TAGGED_ROWS", "AETH_SINK_UNORDERED_ROWS",
        "AETH_SINK_REMOVAL", "AETH_SINK_CLEAR", "AETH_SINK_EMPTY",       "AETH_SINK_SWAP"};
    return names[kind];
}

const char *member_spelling(arena *memory, const decl *member)
{
    if (member->name->members.count <= 1)
        return member->name->text;
    return format(memory, "%s_%s", member->domain->name->text, member->name->text);
}
