/* The values of literals, and messages for characters that start no token. */
#include "dsl/lexer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void read_literal(program *unit, token *literal, bool is_whole)
{
    const span where = literal->where;
    char *digits = NEW(unit->memory, char, where.end - where.start + 1);
    for (int at = where.start, length = 0; at < where.end; at++)
        if (where.file->text[at] != '_')
            digits[length++] = where.file->text[at];

    if (is_whole) {
        const bool is_hex = digits[1] == 'x' || digits[1] == 'X';
        errno = 0;
        literal->value.u = strtoull(digits, nullptr, is_hex ? 16 : 10);
        literal->scalar = literal->value.i < 0 ? UNTYPED_HUGE : UNTYPED_INTEGER;
        if (errno != ERANGE)
            return;
        if (is_hex)
            error_at(unit->diags, where, "this integer does not fit in 64 bits");
    }
    literal->scalar = UNTYPED_FLOAT;
    literal->value.f = strtod(digits, nullptr);
    if (isinf(literal->value.f))
        error_at(unit->diags, where, "this number is too large for f64; write INF for infinity");
}

/* What papers, web pages and word processors put in place of ASCII. */
static const struct {
    unsigned code;
    int token;
    const char *name, *meant;
} lookalikes[] = {
    {0x2212, TOKEN_MINUS, "minus sign", "'-'"},
    {0x2010, TOKEN_MINUS, "hyphen", "'-'"},
    {0x2011, TOKEN_MINUS, "non-breaking hyphen", "'-'"},
    {0x2013, TOKEN_MINUS, "en dash", "'-'"},
    {0x2014, TOKEN_MINUS, "em dash", "'-'"},
    {0x00d7, TOKEN_STAR, "multiplication sign", "'*'"},
    {0x00b7, TOKEN_STAR, "middle dot", "'*'"},
    {0x22c5, TOKEN_STAR, "dot operator", "'*'"},
    {0x2217, TOKEN_STAR, "asterisk operator", "'*'"},
    {0x00f7, TOKEN_SLASH, "division sign", "'/'"},
    {0x2264, TOKEN_LE, "less-than-or-equal sign", "'<='"},
    {0x2265, TOKEN_GE, "greater-than-or-equal sign", "'>='"},
    {0x2260, TOKEN_NE, "not-equal sign", "'!='"},
    {0x2192, TOKEN_ARROW, "arrow", "'->'"},
    {0x00b2, TOKEN_INVALID, "superscript two", "'^2'"},
    {0x00b3, TOKEN_INVALID, "superscript three", "'^3'"},
    {0x201c, TOKEN_INVALID, "curly quote", "'\"'"},
    {0x201d, TOKEN_INVALID, "curly quote", "'\"'"},
    {0x200b, TOKEN_INVALID, "zero-width space", "nothing"},
    {0x2009, TOKEN_INVALID, "thin space", "a plain space"},
};

int report_stray_character(program *unit, span where)
{
    const unsigned char *bytes = (const unsigned char *)where.file->text + where.start;
    const int length = where.end - where.start;
    if (length == 1) {
        if (bytes[0] > ' ' && bytes[0] < 0x7f)
            error_at(unit->diags, where, "unexpected character '%c'", bytes[0]);
        else if (bytes[0] < 0x80)
            error_at(unit->diags, where, "unexpected control character 0x%02X; delete it", bytes[0]);
        else
            error_at(unit->diags, where, "unexpected byte 0x%02X; save the file as UTF-8 text", bytes[0]);
        return TOKEN_INVALID;
    }

    unsigned code = bytes[0] & (0x7fU >> length);
    for (int k = 1; k < length; k++)
        code = code << 6 | (bytes[k] & 0x3fU);
    for (int k = 0; k < COUNT_OF(lookalikes); k++) {
        if (lookalikes[k].code == code) {
            error_at(unit->diags, where, "this is a Unicode %s (U+%04X); write %s instead",
                     lookalikes[k].name, code, lookalikes[k].meant);
            return lookalikes[k].token;
        }
    }
    error_at(unit->diags, where, "unexpected character '%s' (U+%04X); outside comments, write ASCII",
             span_text(unit->memory, where), code);
    return TOKEN_INVALID;
}
