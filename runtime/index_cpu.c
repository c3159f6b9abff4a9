/* Building an index on the CPU. Each thread counts the digits in its share, and then places its samples. */
#include "indexing.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    const aeth_indexing *job;
    aeth_keyed to, from; /* to.keys is NULL if no pass follows */
    int shift;
    uint64_t mask;
    int64_t digits;
    int64_t *counters; /* by share, then digit */
    int64_t *totals;   /* by share */
} sorting;

static aeth_status survey(aeth_indexing *job)
{
    const aeth_keyed field = job->field;
    const int64_t count = job->count;
    const uint64_t first = aeth_key_at(field, 0);
    uint64_t largest = 0, varying = 0;
#pragma omp parallel for num_threads(job->threads) if (job->threads > 1) reduction(max : largest) \
    reduction(| : varying)
    for (int64_t sample = 0; sample < count; sample++) {
        const uint64_t key = aeth_key_at(field, sample);
        largest = key > largest ? key : largest;
        varying |= key ^ first;
    }
    job->survey = (aeth_key_survey){largest, varying};
    return AETH_OK;
}

static void count_share(const void *data, int share)
{
    const sorting pass = *(const sorting *)data;
    const aeth_span own = aeth_share_of(pass.job->count, share, pass.job->threads);
    int64_t *counters = pass.counters + share * pass.digits;
    memset(counters, 0, (size_t)pass.digits * sizeof *counters);
    for (int64_t i = own.begin; i < own.end; i++)
        counters[aeth_key_at(pass.from, i) >> pass.shift & pass.mask]++;
}

/* These two share out the digits, not the samples. */
static void total_digits(const void *data, int share)
{
    const sorting pass = *(const sorting *)data;
    const aeth_span own = aeth_share_of(pass.digits, share, pass.job->threads);
    int64_t total = 0;
    for (int other = 0; other < pass.job->threads && share + 1 < pass.job->threads; other++)
        for (int64_t digit = own.begin; digit < own.end; digit++)
            total += pass.counters[other * pass.digits + digit];
    pass.totals[share] = total;
}

static void turn_counts_into_places(const void *data, int share)
{
    const sorting pass = *(const sorting *)data;
    const int shares = pass.job->threads;
    const aeth_span own = aeth_share_of(pass.digits, share, shares);
    int64_t *starts = pass.to.keys ? NULL : pass.job->store->starts.data, place = 0;
    for (int earlier = 0; earlier < share; earlier++)
        place += pass.totals[earlier];
    for (int64_t digit = own.begin; digit < own.end; digit++) {
        if (starts)
            starts[digit] = place;
        for (int64_t *counter = pass.counters + digit; counter < pass.counters + shares * pass.digits;
             counter += pass.digits) {
            const int64_t samples = *counter;
            *counter = place;
            place += samples;
        }
    }
}

static void place_share(const void *data, int share)
{
    const sorting pass = *(const sorting *)data;
    const aeth_span own = aeth_share_of(pass.job->count, share, pass.job->threads);
    int64_t *places = pass.counters + share * pass.digits;
    for (int64_t i = own.begin; i < own.end; i++) {
        const uint64_t key = aeth_key_at(pass.from, i);
        const int64_t place = places[key >> pass.shift & pass.mask]++;
        pass.to.samples[place] = pass.from.samples ? pass.from.samples[i] : i;
        if (pass.to.keys)
            ((uint64_t *)pass.to.keys)[place] = key;
    }
}

static aeth_status sort(aeth_indexing *job, sorting pass)
{
    aeth_context *context = job->instance->context;
    if (!job->scratch.data)
        TRY(aeth_take_block(context, &context->scratch, (pass.digits + 1) * job->threads, job->name,
                            &job->scratch));
    pass.job = job;
    pass.counters = job->scratch.data;
    pass.totals = pass.counters + pass.digits * job->threads;
    aeth_each_share(count_share, &pass, job->threads);
    aeth_each_share(total_digits, &pass, job->threads);
    aeth_each_share(turn_counts_into_places, &pass, job->threads);
    aeth_each_share(place_share, &pass, job->threads);
    return AETH_OK;
}

static aeth_status sort_by_digit(aeth_indexing *job, aeth_keyed to, aeth_keyed from, int shift)
{
    return sort(job, (sorting){.to = to, .from = from, .shift = shift, .mask = DIGITS - 1, .digits = DIGITS});
}

aeth_status aeth_index_by_counting(aeth_indexing *job)
{
    ((int64_t *)job->store->starts.data)[job->groups] = job->count;
    return sort(job, (sorting){.to.samples = job->store->order.data,
                               .from = job->field,
                               .mask = UINT64_MAX,
                               .digits = job->groups});
}

typedef struct {
    const aeth_indexing *job;
    const uint64_t *sorted;
    int64_t *runs; /* by share: the runs of equal keys that begin in it, and later those before it */
} grouping;

static void count_runs(const void *data, int share)
{
    const grouping *pass = data;
    const aeth_span own = aeth_share_of(pass->job->count, share, pass->job->threads);
    int64_t runs = 0;
    for (int64_t i = own.begin; i < own.end; i++)
        runs += i == 0 || pass->sorted[i] != pass->sorted[i - 1];
    pass->runs[share] = runs;
}

static void list_runs(const void *data, int share)
{
    const grouping *pass = data;
    const aeth_span own = aeth_share_of(pass->job->count, share, pass->job->threads);
    int64_t *starts = pass->job->store->starts.data, group = pass->runs[share];
    uint64_t *keys = pass->job->store->keys.data;
    for (int64_t i = own.begin; i < own.end; i++) {
        if (i > 0 && pass->sorted[i] == pass->sorted[i - 1])
            continue;
        starts[group] = i;
        keys[group++] = pass->sorted[i];
    }
}

static void list_every_key(const void *data, int share)
{
    const grouping *pass = data;
    const aeth_span own = aeth_share_of(pass->job->count, share, pass->job->threads);
    int64_t *starts = pass->job->store->starts.data;
    for (int64_t i = own.begin; i < own.end; i++)
        for (uint64_t key = i ? pass->sorted[i - 1] + 1 : 0; key <= pass->sorted[i]; key++)
            starts[key] = i;
}

static aeth_status find_groups(aeth_indexing *job, const uint64_t *sorted, void *spare)
{
    (void)spare;
    const grouping pass = {job, sorted, job->scratch.data};
    if (!job->is_dense) {
        aeth_each_share(count_runs, &pass, job->threads);
        job->groups = aeth_running_sum(pass.runs, job->threads);
        TRY(aeth_reserve_groups(job));
    }
    aeth_each_share(job->is_dense ? list_every_key : list_runs, &pass, job->threads);
    ((int64_t *)job->store->starts.data)[job->groups] = job->count;
    return AETH_OK;
}

const aeth_indexing_steps aeth_cpu_indexing = {DIGIT_BITS, survey, sort_by_digit, find_groups};
