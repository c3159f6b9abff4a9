#include "dsl/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 48 };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. Case is free. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = smaller(cost[i - 1][j - 1] + differs, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggest(suggestion *guess, const char *candidate)
{
    const size_t wanted = strlen(guess->wanted), offered = strlen(candidate);
    if (wanted > LONGEST || offered > LONGEST || strcmp(guess->wanted, candidate) == 0)
        return;
    const int distance = edit_distance(guess->wanted, (int)wanted, candidate, (int)offered);
    if (distance <= ((int)wanted + 1) / 3 && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *did_you_mean(arena *memory, const suggestion *guess)
{
    return guess->best ? format(memory, "; did you mean '%s'?", guess->best) : "";
}
