/* "Did you mean": the closest of the names offered. */
#ifndef DSL_SUGGEST_H
#define DSL_SUGGEST_H

#include "dsl/text.h"

/* Start from {.wanted = name}. `best` stays nullptr until a close name is offered. */
typedef struct {
    const char *wanted;
    const char *best;
    int distance;
} suggestion;

void suggest(suggestion *guess, const char *candidate);

/* The end of a message, or "" if nothing was close. */
const char *did_you_mean(arena *memory, const suggestion *guess);

#endif
