/* Lists the pairs of a Lennard-Jones fluid, sums over them, and compares the energy and virial with
 * NIST's. Pass "cuda" to run on a GPU. */
#include "lennard_jones.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double box = 10;
static const double positions[][3] = {
#include "positions.inc"
};
enum { ATOMS = sizeof positions / sizeof *positions };

/* NIST gives five digits. */
static const struct {
    double cutoff;
    const char *energy, *virial;
} references[] = {{3, "-4351.5", "-568.67"}, {4, "-4467.5", "-1263.9"}};

static void check(aeth_status status)
{
    if (status != AETH_OK) {
        fprintf(stderr, "lennard_jones: %s\n", aeth_last_error());
        exit(1);
    }
}

static void place_atoms(lennard_jones_model *model)
{
    AETH_SCOPED_VIEW(pos);
    check(lennard_jones_resize_atoms(model, ATOMS));
    check(lennard_jones_open_pos(model, AETH_HOST_OVERWRITE, &pos));
    for (int i = 0; i < ATOMS; i++)
        for (int axis = 0; axis < 3; axis++)
            AETH_AT(double, pos, i, axis) = positions[i][axis];
}

/* Nobody need guess the list's length: a launch that overflows says how much room it needed. */
static void list_pairs(lennard_jones_model *model)
{
    check(lennard_jones_resize_pairs(model, 0));
    aeth_status status = lennard_jones_find_pairs(model);
    if (status == AETH_ERROR_OVERFLOW) {
        const int64_t needed =
            aeth_needed_capacity(lennard_jones_instance(model), lennard_jones_domain_pairs);
        check(lennard_jones_resize_pairs(model, 0));
        check(lennard_jones_reserve_pairs(model, needed));
        status = lennard_jones_find_pairs(model);
    }
    check(status);
}

static void sum_over_pairs(lennard_jones_model *model)
{
    check(lennard_jones_clear_force(model));
    check(lennard_jones_clear_energy(model));
    check(lennard_jones_clear_virial(model));
    check(lennard_jones_interact(model));
}

/* Prints a global sum beside NIST's figure, and returns whether it rounds to that. */
static bool compare(lennard_jones_model *model, int member, const char *reference)
{
    AETH_SCOPED_VIEW(total);
    check(aeth_open(lennard_jones_instance(model), member, AETH_HOST_READ, &total));
    printf("  %12.6f  %7s", AETH_AT(double, total, 0, 0), reference);
    char rounded[16];
    snprintf(rounded, sizeof rounded, "%.5g", AETH_AT(double, total, 0, 0));
    return strcmp(rounded, reference) == 0;
}

static double largest_force(lennard_jones_model *model)
{
    AETH_SCOPED_VIEW(force);
    check(lennard_jones_open_force(model, AETH_HOST_READ, &force));
    double largest = 0;
    for (int i = 0; i < ATOMS; i++) {
        const double in_plane = hypot(AETH_AT(double, force, i, 0), AETH_AT(double, force, i, 1));
        largest = fmax(largest, hypot(in_plane, AETH_AT(double, force, i, 2)));
    }
    return largest;
}

int main(int argc, char **argv)
{
    const bool on_cuda = argc == 2 && strcmp(argv[1], "cuda") == 0;
    if (argc > 1 && !on_cuda) {
        fputs("usage: lennard_jones [cuda]\n", stderr);
        return 2;
    }
    aeth_context *context = nullptr;
    lennard_jones_model *model = nullptr;
    check(aeth_context_create(&(aeth_options){.target = on_cuda ? AETH_CUDA : AETH_CPU}, &context));
    check(lennard_jones_create(context, &model));
    place_atoms(model);
    check(lennard_jones_set_box(model, box));

    bool agrees = true;
    puts("cutoff  pairs        energy     NIST        virial     NIST  largest force");
    for (size_t k = 0; k < sizeof references / sizeof *references; k++) {
        check(lennard_jones_set_cutoff(model, references[k].cutoff));
        list_pairs(model);
        sum_over_pairs(model);
        printf("%6g  %5lld", references[k].cutoff, (long long)lennard_jones_count_pairs(model));
        agrees &= compare(model, lennard_jones_member_energy, references[k].energy);
        agrees &= compare(model, lennard_jones_member_virial, references[k].virial);
        printf("  %13.6f\n", largest_force(model));
    }
    check(lennard_jones_destroy(model));
    check(aeth_context_destroy(context));
    if (!agrees)
        fputs("lennard_jones: the results differ from NIST's\n", stderr);
    return !agrees;
}
