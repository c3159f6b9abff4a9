/* Reads a source file and everything that it imports. */
#ifndef DSL_LOAD_H
#define DSL_LOAD_H

#include "dsl/ast.h"

/* Fills unit->declarations, with each NAME=VALUE of `defines` replacing a
 * const's value. Returns whether the tree is whole, and so worth checking. */
bool load_program(program *unit, const char *path, string_list include_dirs, string_list defines);

#endif
