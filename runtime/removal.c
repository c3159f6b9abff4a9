/* On the CPU each component is compacted in place. A thread's first rows belong in earlier shares, which
 * others are still reading, so it sets them aside until all have finished. A GPU gathers the kept rows
 * into a spare array and copies that back. */
#include "removal.h"

#include <string.h>

#include "workspace.h"

enum { BATCH = 16, BLOCK = 128 };

typedef struct {
    int64_t place;       /* of its first kept row */
    int64_t split;       /* the kept rows before this sample are set aside */
    int64_t aside_begin; /* where, in rows */
    int64_t aside_count;
} share_plan;

typedef struct {
    const uint8_t *flags;
    int64_t count; /* from the first flagged sample on, as are `flags` and `column` */
    int shares;
    share_plan *plans;
    char *aside, *column;
    size_t size;
} compaction;

static bool keeps_batch(const uint8_t *flags)
{
    static const uint8_t none[BATCH];
    return memcmp(flags, none, BATCH) == 0;
}

/* A flagged row is copied too, and the next one takes its place. Inlined with a constant size. */
static inline char *pack_row(char *to, const char *from, const uint8_t *flags, int64_t row, size_t size)
{
    const size_t is_kept = !flags[row];
    memmove(to, from + (size_t)row * size, size);
    return to + is_kept * size;
}

static inline void pack_as(char *to, const char *from, const uint8_t *flags, aeth_span rows, size_t size)
{
    for (; rows.begin + BATCH <= rows.end; rows.begin += BATCH) {
        if (keeps_batch(flags + rows.begin)) {
            char batch[BATCH * sizeof(int64_t)];
            memcpy(batch, from + (size_t)rows.begin * size, BATCH * size);
            memcpy(to, batch, BATCH * size);
            to += BATCH * size;
            continue;
        }
#pragma GCC unroll 16
        for (int k = 0; k < BATCH; k++)
            to = pack_row(to, from, flags, rows.begin + k, size);
    }
    for (; rows.begin < rows.end; rows.begin++)
        to = pack_row(to, from, flags, rows.begin, size);
}

static void pack(const compaction *job, char *to, aeth_span rows)
{
    if (job->size == 8)
        pack_as(to, job->column, job->flags, rows, 8);
    else if (job->size == 4)
        pack_as(to, job->column, job->flags, rows, 4);
    else
        pack_as(to, job->column, job->flags, rows, 1);
}

static void pack_share(const void *data, int share)
{
    const compaction *job = data;
    const share_plan *plan = &job->plans[share];
    const aeth_span own = aeth_share_of(job->count, share, job->shares);
    if (plan->aside_count > 0)
        pack(job, job->aside + (size_t)plan->aside_begin * job->size, (aeth_span){own.begin, plan->split});
    pack(job, job->column + (size_t)own.begin * job->size, (aeth_span){plan->split, own.end});
}

static void put_back(const void *data, int share)
{
    const compaction *job = data;
    const share_plan *plan = &job->plans[share];
    if (plan->aside_count > 0)
        memcpy(job->column + (size_t)plan->place * job->size,
               job->aside + (size_t)plan->aside_begin * job->size, (size_t)plan->aside_count * job->size);
}

/* Compilers vectorise a loop of fixed length. */
static int kept_in_block(const uint8_t *flags)
{
    uint8_t kept = 0;
    for (int k = 0; k < BLOCK; k++)
        kept += !flags[k];
    return kept;
}

/* Leaves the share's kept rows in its aside_count, for plan_shares(). */
static void count_kept(const void *data, int share)
{
    const compaction *job = data;
    const aeth_span own = aeth_share_of(job->count, share, job->shares);
    int64_t kept = 0, i = own.begin;
    for (; i + BLOCK <= own.end; i += BLOCK)
        kept += kept_in_block(job->flags + i);
    for (; i < own.end; i++)
        kept += !job->flags[i];
    job->plans[share].aside_count = kept;
}

static void find_split(const void *data, int share)
{
    const compaction *job = data;
    share_plan *plan = &job->plans[share];
    int64_t split = aeth_share_begin(job->count, share, job->shares), left = plan->aside_count;
    for (; left > BLOCK; split += BLOCK)
        left -= kept_in_block(job->flags + split);
    for (; left > 0; split++)
        left -= !job->flags[split];
    plan->split = split;
}

/* Returns the rows kept. */
static int64_t plan_shares(const compaction *job, int64_t *aside_rows)
{
    aeth_each_share(count_kept, job, job->shares);
    int64_t place = 0;
    *aside_rows = 0;
    for (int share = 0; share < job->shares; share++) {
        const int64_t kept = job->plans[share].aside_count;
        const int64_t aside = aeth_min(kept, aeth_share_begin(job->count, share, job->shares) - place);
        job->plans[share] = (share_plan){.place = place, .aside_begin = *aside_rows, .aside_count = aside};
        place += kept;
        *aside_rows += aside;
    }
    aeth_each_share(find_split, job, job->shares);
    return place;
}

static aeth_status compact_on_cpu(aeth_instance *instance, int domain, const uint8_t *flags, aeth_span stored,
                                  aeth_block blocks[2], int64_t *kept)
{
    const int64_t cost_per_sample = 12, count = stored.end - stored.begin;
    aeth_context *context = instance->context;
    const char *name = instance->module->domains[domain];
    int64_t first = 0, aside_rows;
    while (first + BATCH <= count && keeps_batch(flags + first))
        first += BATCH;
    compaction job = {flags + first, count - first,
                      .shares = aeth_threads_for(context, count - first, cost_per_sample)};
    TRY(aeth_take_block(context, &context->scratch,
                        job.shares * (int64_t)(sizeof(share_plan) / sizeof(int64_t)), name, &blocks[0]));
    job.plans = blocks[0].data;
    *kept = first + plan_shares(&job, &aside_rows);
    TRY(aeth_take_block(context, &context->scratch, aside_rows, name, &blocks[1]));
    job.aside = blocks[1].data;

    FOR_EACH (member, instance, domain) {
        const aeth_memory rows = aeth_samples(aeth_buffer_memory(instance->buffers[member], AETH_HOST),
                                              stored.begin + first, stored.end);
        job.size = rows.sample_stride;
        for (int c = 0; c < rows.components; c++) {
            job.column = aeth_components(rows, c, c + 1).data;
            aeth_each_share(pack_share, &job, job.shares);
            aeth_each_share(put_back, &job, job.shares);
        }
    }
    return AETH_OK;
}

static aeth_status compact_on_gpu(aeth_instance *instance, int domain, const uint8_t *flags, aeth_span stored,
                                  aeth_block blocks[2], int64_t *kept)
{
    const int64_t count = stored.end - stored.begin;
    aeth_context *context = instance->context;
    const char *name = instance->module->domains[domain];
    TRY(aeth_take_block(context, &context->scratch, count + 1, name, &blocks[0]));
    TRY(aeth_take_block(context, &context->scratch, count + aeth_service_words(count), name, &blocks[1]));
    int64_t *sources = blocks[0].data, *spare = blocks[1].data;
    TRY(SERVE(instance, list_unflagged, sources, flags, count, spare));
    TRY(aeth_download_bytes(context, kept, spare, sizeof *kept));
    if (*kept == 0)
        return AETH_OK;

    FOR_EACH (member, instance, domain) {
        const aeth_memory rows = aeth_samples(aeth_buffer_memory(instance->buffers[member], AETH_DEVICE),
                                              stored.begin, stored.end);
        for (int c = 0; c < rows.components; c++) {
            void *column = aeth_components(rows, c, c + 1).data;
            TRY(SERVE(instance, gather, spare, column, sources, *kept, rows.sample_stride));
            TRY(aeth_copy_on_device(context, column, spare, *kept * (int64_t)rows.sample_stride));
        }
    }
    return AETH_OK;
}

aeth_status aeth_begin_removal(aeth_instance *instance, int domain, int64_t rows, aeth_removal *removal)
{
    aeth_context *context = instance->context;
    *removal = (aeth_removal){.rows = rows};
    TRY(aeth_take_block(context, &context->scratch, instance->capacities[domain] / 8,
                        instance->module->domains[domain], &removal->flags));
    return aeth_zero_bytes(context, removal->flags.data, rows);
}

/* All that can run out of memory comes before the first row moves. */
aeth_status aeth_remove_rows(aeth_instance *instance, int domain, const aeth_removal *removal, int64_t first,
                             int64_t *kept)
{
    aeth_context *context = instance->context;
    uint8_t *flags = removal->flags.data;
    aeth_span stored = {first, instance->counts[domain]};
    FOR_EACH (member, instance, domain)
        stored.end = instance->buffers[member]->count; /* less, on one of several ranks */
    *kept = stored.end - first;
    if (*kept == 0)
        return AETH_OK;
    TRY(aeth_zero_bytes(context, flags + removal->rows, *kept - removal->rows));
    FOR_EACH (member, instance, domain)
        TRY(aeth_buffer_acquire(instance->buffers[member], context->space, READ_WRITE));

    aeth_block blocks[2] = {{0}};
    aeth_status status =
        (context->gpu ? compact_on_gpu : compact_on_cpu)(instance, domain, flags, stored, blocks, kept);
    aeth_give_block(context, &context->scratch, &blocks[0]);
    aeth_give_block(context, &context->scratch, &blocks[1]);
    aeth_event *mark = NULL;
    FOR_EACH (member, instance, domain)
        status = first_failure(
            status, aeth_buffer_release(instance->buffers[member], context->space, READ_WRITE, &mark));
    return status;
}

void aeth_end_removal(aeth_context *context, aeth_removal *removal)
{
    aeth_give_block(context, &context->scratch, &removal->flags);
}
