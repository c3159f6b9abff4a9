/* Reads a source file and everything that it imports. */
#ifndef DSL_LOAD_H
#define DSL_LOAD_H

#include "dsl/ast.h"

typedef struct {
    string_list folders;
    const char *library; /* searched last; may be nullptr */
} search_path;

/* Fills unit->declarations, with each NAME=VALUE of `defines` replacing a
 * const's value. Returns whether the tree is whole, and so worth checking. */
bool load_program(program *unit, const char *path, search_path search, string_list defines);

#endif
