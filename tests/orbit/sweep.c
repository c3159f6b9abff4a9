/* Runs the orbit model on satellites.bin.
 *
 *   sweep record   writes answers.bin, for reference.py to judge
 *   sweep check    demands those bits at every count, thread count and host floating-point mode
 *
 * It does no arithmetic itself, since it is also built with fast-math.
 */
#include "orbit.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { SAMPLES = 1000, MOST_THREADS = 7, WIDEST_VECTOR = 32, BEYOND_CACHES = 600011 };

/* Rows of the two files. */
enum { POS = 0, VEL = 3, BC = 6, CR = 7, INPUT_ROWS = 8 };
enum { TOTAL = 0, ACC = 3, LANES = 6, DRAG = 12, NEW_POS = 15, NEW_VEL = 18, ANSWER_ROWS = 21 };

typedef uint64_t row[SAMPLES];
static row satellites[INPUT_ROWS], answers[ANSWER_ROWS];

typedef struct {
    int64_t count;
    int threads;
    const char *mode;
    bool records;
    aeth_instance *instance;
} trial;

static void require(bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void check(aeth_status status)
{
    require(status == AETH_OK, aeth_last_error());
}

static void fill(const trial *t, int member, int first_row)
{
    aeth_view view;
    check(aeth_open(t->instance, member, AETH_HOST_OVERWRITE, &view));
    for (int c = 0; c < view.components; c++)
        for (int64_t i = 0; i < t->count; i++)
            memcpy(&AETH_AT(double, view, i, c), &satellites[first_row + c][i % SAMPLES], sizeof(double));
    check(aeth_close(&view));
}

static void expect(const trial *t, const char *what, int member, int first_row)
{
    aeth_view view;
    check((first_row == LANES ? aeth_open_lanes : aeth_open)(t->instance, member, AETH_HOST_READ, &view));
    require(view.count == t->count, "a view has the wrong count");
    for (int c = 0; c < view.components; c++) {
        for (int64_t i = 0; i < t->count; i++) {
            uint64_t found;
            uint64_t *wanted = &answers[first_row + c][i % SAMPLES];
            memcpy(&found, &AETH_AT(double, view, i, c), sizeof found);
            if (t->records)
                *wanted = found;
            if (found == *wanted)
                continue;
            fprintf(stderr, "%s[%ld][%d] is %016lx, not %016lx, with %ld samples, %d threads and %s\n", what,
                    (long)i, c, (unsigned long)found, (unsigned long)*wanted, (long)t->count, t->threads,
                    t->mode);
            exit(1);
        }
    }
    check(aeth_close(&view));
}

static void launch_terms_separately(trial t, orbit_model *model)
{
    check(orbit_clear_acc(model));
    check(orbit_atmosphere(model));
    expect(&t, "drag", orbit_member_acc, DRAG);

    t.records = false;
    check(orbit_clear_acc(model));
    check(orbit_gravity(model));
    check(orbit_zonal(model));
    check(orbit_atmosphere(model));
    check(orbit_solar(model));
    check(orbit_lunar(model));
    check(orbit_light(model));
    expect(&t, "lanes of six launches", orbit_member_acc, LANES);
    expect(&t, "acc of six launches", orbit_member_acc, ACC);
}

static void run_trial(trial t)
{
    aeth_context *context = NULL;
    orbit_model *model = NULL;
    check(aeth_context_create(&(aeth_options){.threads = t.threads, .exact_threads = true}, &context));
    check(orbit_create(context, &model));
    t.instance = orbit_instance(model);
    check(orbit_resize_sats(model, t.count));
    fill(&t, orbit_member_pos, POS);
    fill(&t, orbit_member_vel, VEL);
    fill(&t, orbit_member_bc, BC);
    fill(&t, orbit_member_cr, CR);

    check(orbit_evaluate(model));
    expect(&t, "total", orbit_member_total, TOTAL);
    check(orbit_gravity(model)); /* for forces to clear */
    check(orbit_forces(model));
    expect(&t, "lanes", orbit_member_acc, LANES);
    expect(&t, "acc", orbit_member_acc, ACC);
    if (t.count <= SAMPLES) {
        launch_terms_separately(t, model);
        check(orbit_set_steps(model, 2));
        check(orbit_propagate(model));
        expect(&t, "pos", orbit_member_pos, NEW_POS);
        expect(&t, "vel", orbit_member_vel, NEW_VEL);
    }
    check(orbit_destroy(model));
    check(aeth_context_destroy(context));
}

#ifdef __x86_64__
enum { FLUSH_BITS = 0x8040, CONTROL_BITS = 0xffc0 };
#endif

static unsigned current_mode(void)
{
#ifdef __x86_64__
    return _mm_getcsr() & CONTROL_BITS;
#else
    return (unsigned)fegetround();
#endif
}

/* Sets the mode of every thread that a launch will use, and checks that they all keep it. */
static void run_in_mode(const char *name, int rounding, bool flushes)
{
#pragma omp parallel num_threads(MOST_THREADS)
    {
        fesetround(rounding);
#ifdef __x86_64__
        _mm_setcsr((_mm_getcsr() & ~FLUSH_BITS) | (flushes ? FLUSH_BITS : 0));
#endif
    }
    (void)flushes;
    const unsigned mode = current_mode();
    run_trial((trial){.count = SAMPLES, .threads = 1, .mode = name});
    run_trial((trial){.count = SAMPLES - 1, .threads = MOST_THREADS, .mode = name});
#pragma omp parallel num_threads(MOST_THREADS)
    require(current_mode() == mode, "a launch changed the host's floating-point mode");
}

static void sweep(void)
{
    const char *mode = "the starting mode";
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        for (int64_t count = 0; count <= 4 * WIDEST_VECTOR + 1; count++)
            run_trial((trial){.count = count, .threads = threads, .mode = mode});
        /* Long enough to give every thread work. */
        for (int64_t count = 64 * threads - 1; count <= SAMPLES; count += 193)
            run_trial((trial){.count = count, .threads = threads, .mode = mode});
    }
    run_trial((trial){.count = BEYOND_CACHES, .threads = 3, .mode = mode});
    run_in_mode("flush-to-zero", FE_TONEAREST, true);
    run_in_mode("rounding up", FE_UPWARD, false);
    run_in_mode("rounding down", FE_DOWNWARD, false);
    run_in_mode("truncation and flush-to-zero", FE_TOWARDZERO, true);
}

static void transfer(const char *path, void *data, size_t size, bool writes)
{
    FILE *file = fopen(path, writes ? "wb" : "rb");
    require(file && (writes ? fwrite(data, size, 1, file) : fread(data, size, 1, file)) == 1 &&
                fclose(file) == 0,
            "cannot read or write a .bin file");
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: sweep record|check");
    const bool records = strcmp(argv[1], "record") == 0;
    transfer("satellites.bin", satellites, sizeof satellites, false);
    if (records)
        run_trial((trial){.count = SAMPLES, .threads = 1, .mode = "the starting mode", .records = true});
    transfer("answers.bin", answers, sizeof answers, records);
    if (!records)
        sweep();
    return 0;
}
