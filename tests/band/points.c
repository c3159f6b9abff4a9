#include "points.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <aether/bands.h>

/* What lies beyond an end of the range goes to one of the 40 binades inside it. */
static double into_range(double x)
{
    if (isnan(x))
        return NAN; /* a cell keeps no sign for it */
    if (x == 0 || isinf(x))
        return x;
    const int exponent = ilogb(x);
    const int inside = exponent > 125   ? 125 - (exponent + 17) % 40
                       : exponent < -94 ? -94 + (6 - exponent) % 40
                                        : exponent;
    return scalbn(x, inside - exponent);
}

void fill_band_batch(band_batch *points, const math_function *function, int64_t number)
{
    fill_batch(&points->doubles, function, number);
    const bool is_random = number >= special_batches(function);
    for (int i = 0; i < BATCH; i++) {
        double in[3] = {points->doubles.in[0][i], points->doubles.in[1][i], points->doubles.in[2][i]};
        if (is_random && i % 2 && strcmp(function->name, "pow") == 0) /* a power of about 2^-94 to 2^127 */
            in[1] = (i * 221.0 / BATCH - 94) / log2(fabs(into_range(in[0])));
        if (is_random && i % 4 == 1 && function->arity == 3) /* c cancels the product */
            in[2] = -into_range(in[0]) * into_range(in[1]) * (1 + ldexp(in[2], -(i / 4 % 64)));
        if (is_random && i % 4 == 1 &&
            (strcmp(function->name, "add") == 0 || strcmp(function->name, "min") == 0))
            in[1] = in[0] * (1 + ldexp(sin(i), -(i / 4 % 56))) * (function->name[0] == 'a' ? -1 : 1);
        if (is_random && i % 8 == 2) { /* results at either end of the range */
            in[0] = ldexp(1.5 + sin(i + (double)number) / 2, i % 16 == 2 ? -94 : 125);
            in[1] = ldexp(1.5 + cos(i * (double)number) / 2, i / 16 % 3 - 1);
        }
        for (int k = 0; k < 3; k++)
            points->doubles.in[k][i] = k < function->arity ? into_range(in[k]) : 0;
    }
}

static void check(aeth_status status)
{
    if (status != AETH_OK) {
        puts(aeth_last_error());
        exit(EXIT_FAILURE);
    }
}

void evaluate_band_batch(band_batch *points, const math_function *function)
{
    for (int k = 0; k < 3; k++)
        check(aeth_encode_bands(points->in[k], points->doubles.in[k], BATCH, (aeth_band_format){0}));
    function->of_type[0](BATCH, points->in, points->out);
    check(aeth_decode_bands(points->doubles.out, points->out, BATCH, (aeth_band_format){0}));
}
