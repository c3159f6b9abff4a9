/* Text to tokens. The scanner is generated from lexer.re; literals.c helps it. */
#ifndef DSL_LEXER_H
#define DSL_LEXER_H

#include "dsl/ast.h"
#include "dsl/generated/grammar.h"

enum { TOKEN_END = 0, TOKEN_INVALID = -1 };

typedef struct {
    program *unit;
    const source_file *file;
    int position;
} lexer;

/* Returns the token's kind. TOKEN_INVALID has been reported already. */
int next_token(lexer *from, token *out);

/* Gives the token the value of the literal at its span. */
void read_literal(program *unit, token *literal, bool is_whole);

/* Reports the character at `where`. Returns the token that was surely meant, or TOKEN_INVALID. */
int report_stray_character(program *unit, span where);

#endif
