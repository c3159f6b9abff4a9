#include <math.h>
#include <string.h>

#include "rig.h"
#include "swarm.h"

enum { MOST = 2000 };

typedef struct {
    int64_t count, names[MOST];
    double pos[MOST][3];
    int32_t visits[MOST];
} hive;

/* The first leaves most ranks without a sample. */
static const int64_t counts[] = {2, 501};

static hive *hatch(const rig *r, int64_t count)
{
    static hive bees;
    bees.count = count;
    for (int64_t i = 0; i < count; i++) {
        bees.names[i] = i;
        memcpy(bees.pos[i], (double[]){(double)i, 1, 2}, sizeof *bees.pos);
        bees.visits[i] = 1;
    }
    OK(aeth_resize(r->instance, swarm_domain_bees, 0));
    OK(aeth_resize(r->instance, swarm_domain_bees, count));
    OK(launch(r, "baptise"));
    return &bees;
}

static void expect_hive(const rig *r, const hive *bees)
{
    CHECK(aeth_count(r->instance, swarm_domain_bees) == bees->count);
    EXPECT(r, swarm_member_name, bees->names);
    EXPECT(r, swarm_member_pos, bees->pos);
    EXPECT(r, swarm_member_visits, bees->visits);
}

static void add_bee(hive *bees, int64_t name, const double pos[3], double shift, int32_t visits)
{
    for (int c = 0; c < 3; c++)
        bees->pos[bees->count][c] = pos[c] + shift;
    bees->visits[bees->count] = visits;
    bees->names[bees->count++] = name;
}

/* Returns the capacity that it needed. */
static int64_t breed(hive *bees, int64_t capacity)
{
    static hive old;
    old = *bees;
    bees->count = 0;
    for (int64_t i = 0; i < old.count; i++)
        if (old.names[i] % 3)
            add_bee(bees, old.names[i], old.pos[i], 0, old.visits[i]);
    int64_t needed = old.count;
    for (int64_t i = 0; i < old.count; i++)
        if (old.names[i] % 4 == 1 && ++needed <= capacity)
            add_bee(bees, 7 * old.names[i] + 1, old.pos[i], 1, 0);
    return needed;
}

static void a_kernel_removes_and_appends_in_its_own_domain(const rig *r)
{
    enum { CAPACITY = 560 };
    OK(aeth_reserve(r->instance, swarm_domain_bees, CAPACITY));
    for (int k = 0; k < 2; k++) {
        hive *bees = hatch(r, counts[k]);
        for (int step = 0; step < 3; step++) {
            const int64_t needed = breed(bees, CAPACITY);
            FAILS(launch(r, "breed"), needed > CAPACITY ? AETH_ERROR_OVERFLOW : AETH_OK, nullptr);
            CHECK(aeth_needed_capacity(r->instance, swarm_domain_bees) == needed);
            expect_hive(r, bees);
        }
        add_bee(bees, 0, (double[3]){}, 0, 0);
        OK(aeth_resize(r->instance, swarm_domain_bees, bees->count));
        expect_hive(r, bees);
    }
    OK(swarm_set_divisor((swarm_model *)r->instance, 1));
    hatch(r, 1);
    OK(launch(r, "breed"));
    CHECK(aeth_count(r->instance, swarm_domain_bees) == 0);
}

static int64_t global(const rig *r, int member)
{
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(r->instance, member, AETH_HOST_READ, &view));
    return AETH_AT(int64_t, view, 0, 0);
}

static void rows_and_requests_come_in_order(const rig *r)
{
    int64_t log[MOST], count = 0;
    OK(aeth_reserve(r->instance, swarm_domain_log, MOST));
    OK(aeth_resize(r->instance, swarm_domain_combs, 3));
    give(r, swarm_member_honey, (double[]){1, 2, 3});
    const hive *bees = hatch(r, counts[1]);
    for (int64_t clock = 1; clock <= 2; clock++) {
        OK(launch(r, "forget")); /* which does not ask yet */
        OK(launch(r, "report"));
        OK(launch(r, "tick"));
        for (int64_t i = 0; i < bees->count; i++)
            for (int64_t k = 0; k < i % 3; k++)
                log[count++] = 10 * i + k;
        log[count++] = -clock;
        CHECK(aeth_count(r->instance, swarm_domain_log) == count && global(r, swarm_member_clock) == clock);
        EXPECT(r, swarm_member_who, log);
    }
    EXPECT(r, swarm_member_honey, ((double[]){1, 2, 3}));

    /* One rank's view stops them all, before anything has changed. */
    aeth_view view = {};
    if (aeth_rank(r->context) == aeth_rank_count(r->context) - 1)
        OK(aeth_open(r->instance, swarm_member_other_clock, AETH_HOST_READ, &view));
    FAILS(launch(r, "forget"), AETH_ERROR_BUSY, "'other_clock' is open for reading");
    OK(aeth_close(&view));
    CHECK(aeth_count(r->instance, swarm_domain_log) == count);

    OK(launch(r, "forget"));
    CHECK(aeth_count(r->instance, swarm_domain_log) == 0);
    CHECK(global(r, swarm_member_clock) == 0 && global(r, swarm_member_other_clock) == 2);
    EXPECT(r, swarm_member_honey, (double[3]){});
    OK(launch(r, "report"));
    EXPECT(r, swarm_member_who, log);
}

static void a_global_written_on_one_rank_reaches_all(const rig *r)
{
    int64_t bound = 7;
    if (aeth_rank(r->context) == aeth_rank_count(r->context) / 2) {
        AETH_SCOPED_VIEW(view);
        OK(aeth_open(r->instance, swarm_member_clock, AETH_HOST_OVERWRITE, &view));
        AETH_AT(int64_t, view, 0, 0) = 40;
    }
    hatch(r, 3);
    EXPECT(r, swarm_member_name, ((int64_t[]){40, 41, 42}));

    OK(aeth_bind(r->instance, swarm_member_other_clock,
                 &(aeth_memory){&bound, AETH_HOST, AETH_I64, 1, 1, 0, 0}));
    OK(launch(r, "forget"));
    OK(aeth_unbind(r->instance, swarm_member_other_clock));
    CHECK(bound == 40 && global(r, swarm_member_clock) == 7);
}

static void planes_merge_by_their_policy(const rig *r)
{
    enum { COMBS = 21 }; /* most are never hit */
    double honey[COMBS], rough[COMBS][3] = {{}}, nearest[COMBS], weight = 0;
    int64_t least[COMBS];
    bool touched[COMBS] = {false};
    for (int j = 0; j < COMBS; j++) {
        honey[j] = j;
        nearest[j] = j % 2 ? -1000 : 1000;
        least[j] = INT64_MAX;
    }
    OK(aeth_resize(r->instance, swarm_domain_combs, COMBS));
    give(r, swarm_member_honey, honey);
    give(r, swarm_member_nearest, nearest);
    for (int k = 0; k < 2; k++) {
        hatch(r, counts[k]);
        OK(launch(r, "deposit"));
        for (int64_t i = 0; i < counts[k]; i++) {
            const int64_t j = 7 * i % COMBS;
            honey[j] += (double)i;
            for (int c = 0; c < 3; c++)
                rough[j][c] += c < 2 ? c + 1 : (double)i;
            least[j] = i < least[j] ? i : least[j];
            nearest[j] = copysign(fmin(fabs(nearest[j]), (double)i + 1), nearest[j]);
            touched[j] = true;
            weight += (double)i;
        }
        EXPECT(r, swarm_member_honey, honey);
        EXPECT(r, swarm_member_rough, rough);
        EXPECT(r, swarm_member_least, least);
        EXPECT(r, swarm_member_nearest, nearest);
        EXPECT(r, swarm_member_touched, touched);
        EXPECT(r, swarm_member_weight, &weight);
        CHECK(global(r, swarm_member_highest) == counts[k] - 1);
    }
}

static void a_fault_names_the_lowest_sample(const rig *r)
{
    hive *bees = hatch(r, counts[1]);
    OK(swarm_set_bad((swarm_model *)r->instance, 333));
    FAILS(launch(r, "insist"), AETH_ERROR_FAULT, "stopped at sample 334: assertion failed");
    CHECK(aeth_last_fault()->sample == 334);
    for (int64_t i = 0; i < bees->count; i++)
        bees->pos[i][1] = i < 333 || i % 2 ? 5 : 1;
    expect_hive(r, bees);
}

static void expect_company(const rig *r, const int32_t *keys, int64_t count)
{
    uint64_t company[MOST] = {};
    for (int64_t j = 0; j < count; j++)
        for (int64_t k = 0; k < count; k++)
            company[j] = keys[k] == keys[j] ? 3 * company[j] + (uint64_t)k : company[j];
    OK(launch(r, "meet"));
    CHECK(aeth_count(r->instance, swarm_domain_combs) == count);
    EXPECT(r, swarm_member_company, company);
}

static void an_index_follows_its_keys_and_rows(const rig *r)
{
    int32_t keys[MOST];
    int64_t count = 100, kept = 0;
    for (int64_t j = 0; j < count; j++)
        keys[j] = (int32_t)(20 * fabs(noise(j)));
    OK(aeth_resize(r->instance, swarm_domain_combs, count));
    give(r, swarm_member_key, keys);
    expect_company(r, keys, count);

    OK(launch(r, "thin"));
    for (int64_t j = 0; j < count; j++)
        if (j % 3)
            keys[kept++] = keys[j];
    expect_company(r, keys, kept);
    OK(aeth_resize(r->instance, swarm_domain_combs, count = 50));
    expect_company(r, keys, count);
    OK(launch(r, "rekey"));
    for (int64_t j = 0; j < count; j++)
        keys[j] = (int32_t)(j / 5);
    expect_company(r, keys, count);

    keys[49] = -1;
    give(r, swarm_member_key, keys);
    FAILS(launch(r, "meet"), AETH_ERROR_ARGUMENT, "by_key");
    keys[49] = 0;
    give(r, swarm_member_key, keys);
    expect_company(r, keys, count);
}

static void uneven_samples_and_groups_all_run(const rig *r)
{
    OK(aeth_resize(r->instance, swarm_domain_combs, 20));
    OK(launch(r, "rekey"));
    for (int k = 0; k < 2; k++) {
        hive *bees = hatch(r, counts[k]);
        OK(launch(r, "wander"));
        for (int64_t i = 0; i < bees->count; i++) {
            bees->pos[i][2] = 0;
            for (int64_t n = i + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
                bees->pos[i][2]++;
        }
        expect_hive(r, bees);
    }
    hive *bees = hatch(r, 11);
    OK(launch(r, "poll"));
    for (int64_t i = 0; i < bees->count; i++)
        bees->pos[i][2] = (double)(5 * (1 + 2 + 3) * i);
    expect_hive(r, bees);
}

void run_sample_cases(aeth_context *context)
{
    static const rig_case cases[] = {
        CASE(a_kernel_removes_and_appends_in_its_own_domain),
        CASE(rows_and_requests_come_in_order),
        CASE(a_global_written_on_one_rank_reaches_all),
        CASE(planes_merge_by_their_policy),
        CASE(a_fault_names_the_lowest_sample),
        CASE(an_index_follows_its_keys_and_rows),
        CASE(uneven_samples_and_groups_all_run),
        {},
    };
    run_rig_cases(context, &swarm_module, cases);
}
