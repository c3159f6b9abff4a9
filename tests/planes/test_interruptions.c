/* The rare turns of the shared cells' protocols, which real threads seldom provoke.
 * Just before and after any atomic operation, another writer may add a whole term. */
#include "strict_math.h"

static void interrupt(void);

#define INTERRUPTED(word, result) \
    ({ \
        interrupt(); \
        __typeof__(*(word)) old; \
        memcpy(&old, word, sizeof old); \
        const __typeof__(old) stored = (result); \
        memcpy(word, &stored, sizeof old); \
        interrupt(); \
        old; \
    })
#define atomicAdd(word, value) INTERRUPTED(word, old + (value))
#define atomicExch(word, value) INTERRUPTED(word, value)
#define atomicCAS(word, expected, value) INTERRUPTED(word, old == (expected) ? (value) : old)
#define AETH_CUDA_ATOMICS
#define AETH_PORTABLE
#include "cells/shared.h"

#include "check.h"
#include "oracle.h"
#include "terms.h"

enum { TERMS = 12 };

static aeth_policy policy_now;
static u64 *contested;
static double terms[TERMS];
static int taken;

static void add_next(void)
{
    cell_add_shared_f64(policy_now, contested, 1, terms[taken++]);
}

static void interrupt(void)
{
    while (taken < TERMS && random_below(4) == 0)
        add_next();
}

/* Delivery would hide a slip in the lower bins. */
static bool has_words_of_one_writer(void)
{
    u64 alone[AETH_BINNED_WORDS] = {0};
    for (int k = 0; k < TERMS; k++)
        binned_add(alone, 1, terms[k]);
    return !memcmp(alone, contested, sizeof alone);
}

int main(void)
{
    contested = malloc(AETH_EXACT_WORDS * sizeof *contested);
    CHECK(contested);
    for (int trial = 0; trial < 7000; trial++) {
        make_terms(trial % (WITH_SPECIALS + 1), AETH_F64, terms, TERMS);
        for (policy_now = AETH_COMPENSATED; policy_now <= AETH_EXACT; policy_now++) {
            double total;
            cell_clear_f64(policy_now, contested, 1);
            if (policy_now == AETH_EXACT)
                nearly_fill_bins(contested, 1);
            for (taken = 0; taken < TERMS;)
                add_next();
            EXPECT(policy_now != AETH_BINNED || has_words_of_one_writer(), "trial %d", trial);
            cell_deliver_f64(policy_now, contested, 1, &total);
            EXPECT(keeps_promise(policy_now, AETH_F64, terms, TERMS, total), "trial %d, policy %d", trial,
                   policy_now);
        }
    }
    free(contested);
    return 0;
}
