#ifndef GEN_CLI_WORDS_H
#define GEN_CLI_WORDS_H

#include "dsl/arena.h"

/* Keeps empty items, so the result has at least one. */
string_list split(arena *memory, const char *words, char separator);

#endif
