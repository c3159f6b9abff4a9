/* Seeded sequences of calls, checked against what each member should hold. */
#include "harness.h"

enum { X, Y, SUM, TRACKED, STEPS = 150 };

static const int members[TRACKED] = {lab_member_x, lab_member_y, lab_member_sum};

typedef struct {
    double factor, offset; /* of the pattern */
    aeth_memory bound;     /* no data unless bound */
} expectation;

typedef struct {
    const fixture *f;
    uint64_t state;
    expectation of[TRACKED];
    bool in_graphs;
} walk;

static int pick(walk *w, int choices)
{
    w->state = w->state * 6364136223846793005U + 1442695040888963407U;
    return (int)(w->state >> 33) % choices;
}

static void expect(expectation *e, double factor, double offset)
{
    e->factor = factor;
    e->offset = offset;
}

static void launch_one(walk *w)
{
    expectation *x = &w->of[X], *sum = &w->of[SUM];
    const int kernel = pick(w, 3);
    OK((kernel == 0 ? lab_advance : kernel == 1 ? lab_scale : lab_add)(w->f->lab));
    if (kernel == 0)
        x->offset += 1;
    else if (kernel == 1)
        expect(&w->of[Y], 2 * x->factor, 2 * x->offset);
    else
        expect(sum, sum->factor + x->factor, sum->offset + x->offset);
}

/* Moves x or y to other storage, or into or out of graphs. */
static void rearrange(walk *w, int which)
{
    static double stores[2][3 * COUNT];
    aeth_instance *instance = w->f->instance;
    expectation *e = &w->of[which];
    const bool any_bound = w->of[X].bound.data || w->of[Y].bound.data;
    if (w->in_graphs) {
        OK(aeth_end_graphs(instance));
        w->in_graphs = false;
    } else if (e->bound.data) {
        OK(aeth_unbind(instance, members[which]));
        CHECK(holds_pattern(e->bound, e->factor, e->offset));
        e->bound.data = nullptr;
    } else if (any_bound || pick(w, 2)) {
        e->bound =
            pick(w, 2) ? as_rows(stores[which], AETH_HOST) : as_structures(stores[which], AETH_HOST, 24);
        put_pattern(e->bound, e->factor, e->offset);
        OK(aeth_bind(instance, members[which], &e->bound));
    } else if (pick(w, 2)) {
        OK(aeth_reserve(instance, lab_domain_items, aeth_capacity(instance, lab_domain_items) + 40));
    } else {
        OK(aeth_begin_graphs(instance));
        w->in_graphs = true;
    }
}

static void take_step(walk *w)
{
    aeth_instance *instance = w->f->instance;
    const int which = pick(w, TRACKED), member = members[which];
    expectation *e = &w->of[which];
    switch (pick(w, 10)) {
    case 0:
        expect(e, pick(w, 9), pick(w, 9));
        write_pattern(instance, member, e->factor, e->offset);
        break;
    case 1:
        expect(e, 0, 0);
        OK(aeth_clear(instance, member));
        break;
    case 2:
        OK(aeth_synchronize(instance));
        if (e->bound.data) {
            CHECK(holds_pattern(e->bound, e->factor, e->offset));
            put_pattern(e->bound, ++e->factor, e->offset);
        }
        break;
    case 3: OK(aeth_upload(instance, member)); break;
    case 4: OK(aeth_download(instance, member)); break;
    case 5: CHECK(has_pattern(instance, member, e->factor, e->offset)); break;
    case 6: rearrange(w, which % 2); break;
    default: launch_one(w); break;
    }
}

TEST(no_sequence_of_calls_shows_stale_data)
{
    static uint64_t runs; /* so that each target, schedule and failure meets another sequence */
    walk w = {.f = f, .state = ++runs << 32};
    for (int step = 0; step < STEPS; step++)
        take_step(&w);
    for (int which = 0; which < TRACKED; which++)
        CHECK(has_pattern(f->instance, members[which], w.of[which].factor, w.of[which].offset));
}
