/* Compares the cells that one build gives with those of the portable one, which has one lane. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "points.h"

enum { RANDOM_BATCHES = 4 };

static bool agrees(const math_function *function, const math_function *reference)
{
    static band_batch tested, portable;
    for (int number = 0; number < special_batches(function) + RANDOM_BATCHES; number++) {
        fill_band_batch(&tested, function, number);
        portable = tested;
        evaluate_band_batch(&tested, function);
        evaluate_band_batch(&portable, reference);
        for (int i = 0; i < BATCH; i++) {
            if (tested.out[i] == portable.out[i])
                continue;
            printf("%s(%a, %a, %a) is %016" PRIx64 ", but %016" PRIx64 " in portable C\n", function->name,
                   tested.doubles.in[0][i], tested.doubles.in[1][i], tested.doubles.in[2][i], tested.out[i],
                   portable.out[i]);
            return false;
        }
    }
    return true;
}

int main(void)
{
    int failed = 0;
    for (int index = 0; math_tested[index].name; index++)
        failed += !agrees(&math_tested[index], &math_portable[index]);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
