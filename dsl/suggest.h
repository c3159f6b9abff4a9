/* "Did you mean": the closest of the names offered. */
#ifndef DSL_SUGGEST_H
#define DSL_SUGGEST_H

/* Start from {.wanted = name}. `best` stays NULL until a close name is offered. */
typedef struct {
    const char *wanted;
    const char *best;
    int distance;
} suggestion;

void suggest(suggestion *guess, const char *candidate);

#endif
