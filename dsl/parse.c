/* Feeds tokens to the parser. At a syntax error it says what was expected,
 * then goes on from the next statement, member or declaration. */
#include "dsl/ceilings.h"
#include "dsl/lexer.h"
#include "dsl/parser.h"
#include "dsl/suggest.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    lexer lexer;
    void *parser;
    int kind;
    token next;
    span previous;
} reader;

static const struct {
    int kind;
    const char *text;
} expectable[] = {
    {TOKEN_SEMICOLON, "';'"},
    {TOKEN_COMMA, "','"},
    {TOKEN_CLOSE_PAREN, "')'"},
    {TOKEN_CLOSE_BRACKET, "']'"},
    {TOKEN_COLON, "':'"},
    {TOKEN_ASSIGN, "'='"},
    {TOKEN_OPEN_BRACE, "'{'"},
    {TOKEN_IN, "'in'"},
    {TOKEN_IF, "'if'"},
    {TOKEN_ARROW, "'->' and the result's type"},
    {TOKEN_STRING, "a path in double quotes"},
};

static const char *const declaration_words[] = {"field",  "plane", "index", "import", "const", "param",
                                                "domain", "grid",  "fn",    "term",   "kernel"};

static void advance(reader *r)
{
    r->previous = r->next.where;
    r->kind = next_token(&r->lexer, &r->next);
}

static bool accepts(const reader *r, int kind)
{
    return parser_accepts(r->parser, kind);
}

static bool at_declaration(const reader *r)
{
    return accepts(r, TOKEN_FIELD) && !accepts(r, TOKEN_NAME);
}

static const char *describe_expected(const reader *r)
{
    if (accepts(r, TOKEN_LET))
        return "a statement or '}'";
    if (at_declaration(r))
        return accepts(r, TOKEN_KERNEL) ? "a declaration" : "'field', 'plane' or '}'";
    if (accepts(r, TOKEN_NUMBER))
        return "an expression";
    if (accepts(r, TOKEN_PLUS_ASSIGN))
        return "an assignment or a call";

    const char *found[COUNT_OF(expectable)];
    int count = 0;
    for (int k = 0; k < COUNT_OF(expectable); k++)
        if (accepts(r, expectable[k].kind))
            found[count++] = expectable[k].text;
    if (accepts(r, TOKEN_NAME) && !accepts(r, TOKEN_SEMICOLON) && !accepts(r, TOKEN_OPEN_BRACE))
        return r->lexer.file->text[r->previous.end - 1] == ':' ||
                       r->lexer.file->text[r->previous.end - 1] == '>'
                   ? "a type"
                   : "a name";
    if (count == 0)
        return "'('";
    text out = text_new(r->lexer.unit->memory);
    for (int k = 0; k < count; k++)
        text_print(&out, "%s%s", k == 0 ? "" : k == count - 1 ? " or " : ", ", found[k]);
    return out.data;
}

static void report_unexpected(const reader *r)
{
    program *unit = r->lexer.unit;
    if (r->kind == TOKEN_END) {
        const span end = {r->lexer.file, r->previous.end, r->previous.end};
        error_at(unit->diags, end, "expected %s, but the file ends", describe_expected(r));
        return;
    }
    const char *found = span_text(unit->memory, r->next.where);
    const char *hint = "";
    if (r->kind == TOKEN_NAME && at_declaration(r)) {
        suggestion guess = {.wanted = found};
        for (int k = 0; k < COUNT_OF(declaration_words); k++)
            suggest(&guess, declaration_words[k]);
        hint = did_you_mean(unit->memory, &guess);
    } else if (r->kind == TOKEN_OPEN_PAREN && strcmp(span_text(unit->memory, r->previous), "for") == 0) {
        hint = "; write a loop as 'for k in 0..n { }'";
    } else if (accepts(r, TOKEN_OPEN_PAREN) && strcmp(describe_expected(r), "'('") == 0 &&
               (r->kind == TOKEN_ASSIGN || r->kind == TOKEN_SEMICOLON)) {
        hint = "; declare a variable as 'let name: type = value;' or with 'var'";
    } else if (r->kind == TOKEN_ASSIGN && accepts(r, TOKEN_EQ)) {
        hint = "; did you mean '=='?";
    } else if (!r->next.name && found[0] >= 'a' && found[0] <= 'z' && accepts(r, TOKEN_NAME) &&
               !accepts(r, TOKEN_LET)) {
        hint = ", which is a reserved word";
    }
    error_at(unit->diags, r->next.where, "expected %s, found '%s'%s", describe_expected(r), found, hint);
}

/* A forgotten ';' at the end of a line is repaired, so checking can go on. */
static bool supply_semicolon(reader *r)
{
    if (!accepts(r, TOKEN_SEMICOLON) || accepts(r, TOKEN_LET) || at_declaration(r))
        return false;
    if (r->kind != TOKEN_CLOSE_BRACE && r->kind != TOKEN_END &&
        span_line(r->next.where) == span_line(r->previous))
        return false;
    const span end = {r->lexer.file, r->previous.end, r->previous.end};
    error_at(r->lexer.unit->diags, end, "expected ';'");
    parser_(r->parser, TOKEN_SEMICOLON, (token){.where = end});
    return true;
}

static void skip_construct(reader *r)
{
    while (!accepts(r, TOKEN_LET) && !at_declaration(r))
        parser_pop(r->parser);
    /* The semicolons of a C-style loop header end nothing. */
    bool in_header =
        r->kind == TOKEN_OPEN_PAREN && strcmp(span_text(r->lexer.unit->memory, r->previous), "for") == 0;
    for (int braces = 0; r->kind != TOKEN_END;) {
        const int kind = r->kind;
        in_header = in_header && kind != TOKEN_OPEN_BRACE;
        if (kind == TOKEN_CLOSE_BRACE && braces == 0 && accepts(r, kind))
            return;
        braces += (kind == TOKEN_OPEN_BRACE) - (kind == TOKEN_CLOSE_BRACE);
        advance(r);
        if (braces <= 0 && !in_header && (kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE) &&
            r->kind != TOKEN_ELSE)
            return;
    }
}

decl_list parse_file(program *unit, const source_file *file, bool *is_whole)
{
    parse_output out = {.unit = unit};
    reader r = {.lexer = {unit, file, 0}, .parser = parser_Alloc(malloc, &out), .next.where.file = file};
    bool finished = false;
    for (advance(&r); !finished && !too_many_errors(unit->diags);) {
        if (parser_depth(r.parser) > 8 * MAX_NESTING) {
            error_at(unit->diags, r.next.where, "nested more than %d deep", MAX_NESTING);
            break;
        }
        if (r.kind != TOKEN_INVALID && accepts(&r, r.kind)) {
            parser_(r.parser, r.kind, r.next);
            finished = r.kind == TOKEN_END;
            advance(&r);
        } else if (r.kind == TOKEN_INVALID || !supply_semicolon(&r)) {
            *is_whole = false;
            if (r.kind != TOKEN_INVALID)
                report_unexpected(&r);
            skip_construct(&r);
            if (r.kind == TOKEN_END)
                break;
        }
    }
    parser_Free(r.parser, free);
    *is_whole = *is_whole && finished && !unit->is_too_deep;
    return out.declarations;
}
