/* The parser that Lemon generates from grammar.y. */
#ifndef DSL_PARSER_H
#define DSL_PARSER_H

#include "dsl/ast.h"

typedef struct {
    program *unit;
    decl_list declarations;
} parse_output;

void *parser_Alloc(void *(*allocate)(size_t), parse_output *out);
void parser_Free(void *parser, void (*release)(void *));
void parser_(void *parser, int kind, token next);

bool parser_accepts(const void *parser, int kind);
int parser_depth(const void *parser);
void parser_pop(void *parser);

/* The declarations of one file. Clears *is_whole if an error made it skip some of the text. */
decl_list parse_file(program *unit, const source_file *file, bool *is_whole);

#endif
