/* Compares one build of the library with the portable one, bit for bit, and prints a hash of its results.
 * The portable build has one lane, so agreement also shows that no lane depends on its neighbours. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"

enum { RANDOM_BATCHES = 12 };

static uint64_t canonical_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return isnan(x) ? UINT64_MAX : bits;
}

static bool agrees(int index, bool single, uint64_t *hash)
{
    static batch tested, portable;
    const math_function *function = &math_tested[index];
    tested.single = single;
    for (int number = 0; number < special_batches(function) + RANDOM_BATCHES; number++) {
        fill_batch(&tested, function, number);
        portable = tested;
        evaluate_batch(&tested, function);
        evaluate_batch(&portable, &math_portable[index]);
        for (int i = 0; i < BATCH; i++) {
            const uint64_t bits = canonical_bits(tested.out[i]);
            if (bits != canonical_bits(portable.out[i])) {
                printf("%s_%s(%a, %a, %a) is %a, but %a in portable C\n", function->name,
                       single ? "f32" : "f64", tested.in[0][i], tested.in[1][i], tested.in[2][i],
                       tested.out[i], portable.out[i]);
                return false;
            }
            *hash = (*hash ^ *hash >> 29 ^ bits) * 0xbf58476d1ce4e5b9;
        }
    }
    return true;
}

int main(void)
{
    uint64_t hash = 0;
    int failed = 0;
    for (int index = 0; math_tested[index].name; index++)
        failed += !agrees(index, false, &hash) + !agrees(index, true, &hash);
    printf("hash %016" PRIx64 "\n", hash);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
