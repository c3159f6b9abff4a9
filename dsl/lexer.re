/* The scanner. After an edit, build the target regenerate_parser. */
#include "dsl/lexer.h"

int next_token(lexer *from, token *out)
{
    program *unit = from->unit;
    const unsigned char *text = (const unsigned char *)from->file->text;
    const unsigned char *cursor = text + from->position, *limit = text + from->file->length;
    const unsigned char *start, *marker;

#define MARK() (from->position = (int)(cursor - text), \
                *out = (token){.where = {from->file, (int)(start - text), from->position}})
#define TOKEN(kind) return MARK(), TOKEN_##kind
#define NAMED(kind, trim) \
    return MARK(), out->name = intern(unit, (const char *)start + (trim), (size_t)(cursor - start - 2 * (trim))), \
           TOKEN_##kind
#define LITERAL(is_whole) return MARK(), read_literal(unit, out, is_whole), TOKEN_NUMBER
#define REFUSE(kind, ...) return MARK(), error_at(unit->diags, out->where, __VA_ARGS__), TOKEN_##kind

    for (;;) {
        start = cursor;
        /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = cursor;
        re2c:define:YYMARKER = marker;
        re2c:define:YYLIMIT = limit;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;

        digits = [0-9]+ ("_" [0-9]+)*;
        hex_digits = [0-9a-fA-F]+ ("_" [0-9a-fA-F]+)*;
        exponent = [eE] [+-]? digits;
        whole = digits | '0x' hex_digits;
        fraction = (digits "." digits? | "." digits) exponent? | digits exponent
                 | '0x' (hex_digits ("." hex_digits?)? | "." hex_digits) [pP] [+-]? digits;
        // Editors and web pages leave no-break spaces; joined files leave byte order marks.
        space = [ \t\n\v\f] | "\xc2\xa0" | "\xef\xbb\xbf";

        $ { TOKEN(END); }
        space+ | "//" [^\n]* | "/*" ([^*] | "*"+ [^*/])* "*"+ "/" { continue; }
        "/*" {
            MARK();
            from->position = from->file->length;
            error_at(unit->diags, out->where, "this comment is never closed with '*/'");
            return TOKEN_INVALID;
        }

        "let" { TOKEN(LET); }
        "var" { TOKEN(VAR); }
        "if" { TOKEN(IF); }
        "else" { TOKEN(ELSE); }
        "for" { TOKEN(FOR); }
        "in" { TOKEN(IN); }
        "while" { TOKEN(WHILE); }
        "break" { TOKEN(BREAK); }
        "continue" { TOKEN(CONTINUE); }
        "return" { TOKEN(RETURN); }
        "true" | "false" {
            MARK();
            out->scalar = SCALAR_BOOL;
            out->value.i = *start == 't';
            return TOKEN_NUMBER;
        }

        // These are names wherever no declaration can start.
        "import" { NAMED(IMPORT, 0); }
        "const" { NAMED(CONST, 0); }
        "param" { NAMED(PARAM, 0); }
        "domain" { NAMED(DOMAIN, 0); }
        "grid" { NAMED(GRID, 0); }
        "field" { NAMED(FIELD, 0); }
        "plane" { NAMED(PLANE, 0); }
        "index" { NAMED(INDEX, 0); }
        "fn" { NAMED(FN, 0); }
        "term" { NAMED(TERM, 0); }
        "kernel" { NAMED(KERNEL, 0); }
        [a-zA-Z_] [a-zA-Z0-9_]* { NAMED(NAME, 0); }

        whole { LITERAL(true); }
        digits "." / "." { cursor--; LITERAL(true); }
        fraction { LITERAL(false); }
        (whole | fraction) [a-zA-Z_] [a-zA-Z0-9_]* {
            REFUSE(INVALID, "'%s' is not a number; literals take no suffix", span_text(unit->memory, out->where));
        }
        ["] [^"\n\x00]* ["] { NAMED(STRING, 1); }
        ["] { REFUSE(INVALID, "this string is not closed on its line"); }

        "(" { TOKEN(OPEN_PAREN); }
        ")" { TOKEN(CLOSE_PAREN); }
        "[" { TOKEN(OPEN_BRACKET); }
        "]" { TOKEN(CLOSE_BRACKET); }
        "{" { TOKEN(OPEN_BRACE); }
        "}" { TOKEN(CLOSE_BRACE); }
        "," { TOKEN(COMMA); }
        ";" { TOKEN(SEMICOLON); }
        ":" { TOKEN(COLON); }
        "." { TOKEN(DOT); }
        ".." { TOKEN(DOTS); }
        "->" { TOKEN(ARROW); }
        "?" { TOKEN(QUESTION); }
        "=" { TOKEN(ASSIGN); }
        "+=" { TOKEN(PLUS_ASSIGN); }
        "-=" { TOKEN(MINUS_ASSIGN); }
        "*=" { TOKEN(STAR_ASSIGN); }
        "/=" { TOKEN(SLASH_ASSIGN); }
        "+" { TOKEN(PLUS); }
        "-" { TOKEN(MINUS); }
        "*" { TOKEN(STAR); }
        "/" { TOKEN(SLASH); }
        "^" { TOKEN(CARET); }
        "!" { TOKEN(NOT); }
        "&&" { TOKEN(AND); }
        "||" { TOKEN(OR); }
        "==" { TOKEN(EQ); }
        "!=" { TOKEN(NE); }
        "<" { TOKEN(LT); }
        "<=" { TOKEN(LE); }
        ">" { TOKEN(GT); }
        ">=" { TOKEN(GE); }

        "**" { REFUSE(CARET, "there is no '**'; write a power with '^'"); }
        "%" { REFUSE(INVALID, "there is no '%%'; write mod(a, b), or fmod(a, b) for floats"); }
        "&" { REFUSE(INVALID, "there is no '&'; write '&&' or bit_and(a, b)"); }
        "|" { REFUSE(INVALID, "there is no '|'; write '||' or bit_or(a, b)"); }
        "<<" | ">>" { REFUSE(INVALID, "there is no shift operator; write shl(a, n) or shr(a, n)"); }
        "#" [^\n]* {
            MARK();
            error_at(unit->diags, out->where, "'#' starts nothing here; write '//' for a comment");
            continue;
        }
        [\xc2-\xdf] [\x80-\xbf] | [\xe0-\xef] [\x80-\xbf]{2} | [\xf0-\xf4] [\x80-\xbf]{3} | [^] {
            return MARK(), report_stray_character(unit, out->where);
        }
        */
    }
}
