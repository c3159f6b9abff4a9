/* Solves heat.aeth on finer and finer grids, and checks that the error falls with the square of the spacing.
 * Built with WITH_MPI, the same program spreads each grid over the ranks. */
#include <math.h>
#include <stdio.h>

#ifdef WITH_MPI
#include <aether_mpi.h>
#endif

#include "heat.h"

#define TRY(call) \
    do { \
        const aeth_status status = (call); \
        if (status != AETH_OK) \
            return status; \
    } while (0)

/* Gives the root-mean-square error at time 1/128. */
static aeth_status solve(heat_model *model, int n, double *error)
{
    const int steps = n * n / 16; /* of h^2 / 8, within the stable h^2 / 6 */
    TRY(heat_resize_slab(model, n, n, n));
    TRY(heat_set_dt(model, 1.0 / 128 / steps));
    TRY(heat_start(model));
    for (int step = 0; step < steps; step++) {
        TRY(heat_walls(model));
        TRY(heat_diffuse(model));
        TRY(heat_advance(model));
    }
    TRY(heat_compare(model));

    AETH_SCOPED_VIEW(sum);
    TRY(heat_open_squared_error(model, AETH_HOST_READ, &sum));
    *error = sqrt(AETH_AT(double, sum, 0, 0) / n / n / n);
    return AETH_OK;
}

static aeth_status refine(aeth_context *context, double *order)
{
    double coarser = NAN;
    for (int n = 8; n <= 64; n *= 2) {
        heat_model *model;
        double error = NAN;
        TRY(heat_create(context, &model));
        const aeth_status solved = solve(model, n, &error);
        TRY(heat_destroy(model));
        TRY(solved);
        *order = log2(coarser / error);
        coarser = error;
        if (aeth_rank(context) == 0)
            printf(n == 8 ? "%2d^3 cells: error %.16e\n" : "%2d^3 cells: error %.16e, order %.3f\n", n, error,
                   *order);
    }
    return AETH_OK;
}

int main(void)
{
    aeth_context *context;
#ifdef WITH_MPI
    int level;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    aeth_status status = aeth_mpi_context_create(nullptr, MPI_COMM_WORLD, nullptr, &context);
#else
    aeth_status status = aeth_context_create(nullptr, &context);
#endif
    double order = NAN;
    if (status == AETH_OK)
        status = refine(context, &order);
    if (status != AETH_OK)
        fprintf(stderr, "%s\n", aeth_last_error());
    aeth_context_destroy(context);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return status != AETH_OK || !(fabs(order - 2) < 0.02);
}
