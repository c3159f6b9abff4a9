/* Hands a kernel's samples to its CPU threads, if it has sinks or the usual shares would not do.
 *
 * Each worker gets one share, or else workers draw pieces in order: for rows, and
 * for samples of uneven cost. A finished piece waits only for the one before it to claim
 * its rows. That piece has been drawn, so it is running: nothing can deadlock,
 * even if the workers run one after another.
 */
#include "sinks.h"

#include <sched.h>

enum {
    MOST_PIECE_SAMPLES = 32768,
    MOST_PIECE_COST = 4000000,
    MOST_UNEVEN_SAMPLES = 8192, /* a driver regroups its lanes within a piece, so that must not be short */
    SPINS_BEFORE_YIELDING = 2000,
    LOCAL_BYTES = 12288 /* of stack, which spares a short launch the pool and its lock */
};

typedef struct {
    aeth_lone_counter drawn;   /* shares, or samples */
    aeth_lone_counter claimed; /* the first sample whose rows have no place yet */
    int sink_count, shares;
    int started; /* drains */
    bool has_rows, has_ordered_rows;
    bool shrinks; /* pieces, towards the end */
    int64_t first, samples;
    int64_t unit;          /* cuts fall on its multiples */
    int64_t piece_samples; /* the most; 0: the pieces are shares, each with outlets of its own */
    aeth_block local;
    aeth_drain *drains;
    aeth_sink **sinks; /* each outlet's, side by side for one worker or share */
} dispatcher;

static void take_in(dispatcher *d, const aeth_work *work)
{
    for (int spins = 0;
         d->has_ordered_rows && atomic_load_explicit(&d->claimed.value, memory_order_acquire) != work->begin;)
        if (spins < SPINS_BEFORE_YIELDING)
            spins++;
        else
            sched_yield();
    for (int s = 0; s < d->sink_count; s++)
        if (aeth_takes_rows(d->drains[s].kind))
            aeth_claim_rows((aeth_outlet *)work->sinks[s]);
    if (d->has_ordered_rows)
        atomic_store_explicit(&d->claimed.value, work->end, memory_order_release);
    for (int s = 0; s < d->sink_count; s++)
        if (aeth_takes_rows(d->drains[s].kind))
            aeth_copy_rows((aeth_outlet *)work->sinks[s]);
}

static bool draw_piece(dispatcher *d, int worker, aeth_work *work)
{
    int64_t begin = atomic_load_explicit(&d->drawn.value, memory_order_relaxed), end;
    do {
        if (begin == d->samples)
            return false;
        const int64_t fair = ((d->samples - begin) / (2 * d->shares) / d->unit + 1) * d->unit;
        end =
            aeth_min(d->samples, begin + (d->shrinks ? aeth_min(fair, d->piece_samples) : d->piece_samples));
    } while (!atomic_compare_exchange_weak_explicit(&d->drawn.value, &begin, end, memory_order_relaxed,
                                                    memory_order_relaxed));
    *work = (aeth_work){d->first + begin, d->first + end, &d->sinks[worker * d->sink_count]};
    return true;
}

static int64_t share_begin(const dispatcher *d, int share)
{
    if (share == 0 || share == d->shares)
        return d->first + (share ? d->samples : 0);
    const int64_t scale = AETH_SHARE_UNIT / d->unit;
    return d->first + aeth_share_begin(d->samples * scale, share, d->shares) / scale;
}

static bool next_work(const aeth_launch_info *launch, int worker, aeth_work *work)
{
    dispatcher *d = launch->dispatcher;
    if (work->sinks && d->has_rows)
        take_in(d, work);
    if (d->piece_samples)
        return draw_piece(d, worker, work);
    if (work->sinks && !d->has_rows)
        return false;
    const int share =
        d->has_rows ? (int)atomic_fetch_add_explicit(&d->drawn.value, 1, memory_order_relaxed) : worker;
    if (share >= d->shares)
        return false;
    *work = (aeth_work){share_begin(d, share), share_begin(d, share + 1), &d->sinks[share * d->sink_count]};
    return true;
}

static bool depends_on_order(const aeth_member_info *plane)
{
    const bool is_float =
        plane->type.scalar == AETH_F32 || plane->type.scalar == AETH_F64 || plane->type.scalar == AETH_BAND;
    return plane->policy == AETH_COMPENSATED || (plane->policy == AETH_ATOMIC && is_float);
}

/* Field by field, here and below: gcc clears a whole structure with an instruction that is slow to start. */
static void plan(dispatcher *d, const aeth_module *module, const aeth_kernel_info *kernel,
                 const aeth_launch_info *launch)
{
    const int threads = launch->threads;
    atomic_init(&d->drawn.value, 0);
    atomic_init(&d->claimed.value, launch->begin);
    d->sink_count = kernel->sink_count;
    d->first = launch->begin;
    d->samples = launch->end - launch->begin;
    d->piece_samples = 0;
    d->has_rows = d->has_ordered_rows = false;
    bool needs_shares = false;
    for (EACH_OF(sink, kernel->sinks, kernel->sink_count)) {
        d->has_rows = d->has_rows || aeth_takes_rows(sink->kind);
        d->has_ordered_rows = d->has_ordered_rows || aeth_takes_ordered_rows(sink->kind);
        needs_shares = needs_shares ||
                       (sink->kind == AETH_SINK_PLANE && depends_on_order(&module->members[sink->target]));
    }
    d->unit = kernel->group > 1 ? 1 : AETH_SHARE_UNIT;
    const int64_t units = d->unit > 1 ? (d->samples - 1) / AETH_SHARE_UNIT + 1 : d->samples;
    d->shares = (int)aeth_min(threads, units); /* so that none is empty */
    d->shrinks = kernel->is_uneven && threads > 1;
    if (needs_shares || !(d->has_rows || d->shrinks) || (threads == 1 && units == 1))
        return;
    const int64_t affordable = aeth_min(MOST_PIECE_SAMPLES, MOST_PIECE_COST / aeth_max(kernel->cost, 1));
    const int64_t samples = kernel->is_uneven ? aeth_min(MOST_UNEVEN_SAMPLES - 1, d->samples)
                                              : aeth_min(affordable, d->samples / threads / 4);
    d->piece_samples = (samples / d->unit + 1) * d->unit;
}

static void start_drain(aeth_drain *drain, aeth_context *context, aeth_sink_kind kind, aeth_outlet *outlets,
                        int count, bool is_alone)
{
    atomic_init(&drain->claimed.value, 0);
    atomic_init(&drain->out_of_memory, false);
    drain->context = context;
    drain->kind = kind;
    drain->outlets = outlets;
    drain->outlet_count = count;
    drain->columns = (aeth_block){0};
    for (aeth_outlet *outlet = outlets; outlet < outlets + count; outlet++) {
        outlet->sink = (aeth_sink){.is_alone = is_alone};
        outlet->drain = drain;
        outlet->block = (aeth_block){0};
        outlet->dropped = outlet->log_count = 0;
    }
}

static aeth_status open_drains(dispatcher *d, const aeth_instance *instance, const aeth_kernel_info *kernel,
                               aeth_outlet *outlets, int threads)
{
    const int64_t share = (threads > 1 ? d->samples / threads : d->samples) + 1;

    /* Additions that went straight to a plane could not be discarded if a log ran out of memory. */
    bool is_alone = threads == 1 && !d->has_rows;
    for (EACH_OF(sink, kernel->sinks, kernel->sink_count))
        is_alone = is_alone && (sink->kind != AETH_SINK_PLANE ||
                                !aeth_logs_even_alone(instance->buffers[sink->target], share));
    for (int s = 0; s < d->sink_count; s++) {
        const aeth_sink_info *info = &kernel->sinks[s];
        aeth_drain *drain = &d->drains[s];
        start_drain(drain, instance->context, info->kind, &outlets[s * threads], threads, is_alone);
        for (int k = 0; k < threads; k++)
            d->sinks[k * d->sink_count + s] = &drain->outlets[k].sink;
        d->started++;
        if (info->kind == AETH_SINK_PLANE)
            TRY(aeth_open_plane_drain(drain, instance->buffers[info->target], share, &d->local));
        else if (aeth_takes_rows(info->kind))
            TRY(aeth_open_row_drain(drain, instance, info->target,
                                    d->piece_samples ? d->piece_samples
                                                     : aeth_min(share, MOST_PIECE_SAMPLES)));
    }
    return AETH_OK;
}

static aeth_status empty_drains(dispatcher *d, const aeth_kernel_info *kernel, int64_t *produced)
{
    for (int s = 0; s < d->sink_count; s++)
        if (d->drains[s].out_of_memory)
            return FAIL(AETH_ERROR_MEMORY,
                        "out of host memory while '%s' was producing for '%s': its scattered additions and "
                        "rows are discarded",
                        kernel->name, d->drains[s].name);
    aeth_status status = AETH_OK;
    for (int s = 0; s < d->sink_count; s++) {
        aeth_drain *drain = &d->drains[s];
        produced[s] = drain->claimed.value;
        for (int k = 0; drain->kind >= AETH_SINK_REMOVAL && k < drain->outlet_count; k++)
            produced[s] |= drain->outlets[k].sink.count;
        if (drain->kind == AETH_SINK_PLANE)
            status = first_failure(status, aeth_merge_plane_drain(drain));
    }
    return status;
}

/* Backwards, so that the next launch's threads get the same blocks again. */
static void close_drains(dispatcher *d, aeth_host_pool *pool)
{
    for (int s = d->started - 1; s >= 0; s--) {
        const aeth_drain *drain = &d->drains[s];
        for (int k = drain->outlet_count - 1; k >= 0; k--) {
            for (int log = 0; log < drain->outlets[k].log_count; log++)
                aeth_pool_give(pool, drain->outlets[k].logs[log].block);
            aeth_pool_give(pool, drain->outlets[k].block);
        }
        aeth_pool_give(pool, drain->columns);
    }
}

aeth_status aeth_dispatch(aeth_instance *instance, int kernel, int64_t *produced, bool *ran)
{
    aeth_launch_info *launch = &instance->kernel_states[kernel].launch;
    const aeth_kernel_info *info = &instance->module->kernels[kernel];
    aeth_host_pool *pool = &instance->context->scratch;
    const size_t sinks = (size_t)info->sink_count, threads = (size_t)launch->threads;
    const size_t bytes =
        sinks * sizeof(aeth_drain) + sinks * threads * (sizeof(aeth_outlet) + sizeof(aeth_sink *));
    _Alignas(AETH_CACHE_LINE) char local[LOCAL_BYTES];
    aeth_block block;
    dispatcher d;
    plan(&d, instance->module, info, launch);
    d.started = 0;
    d.local = (aeth_block){local, sizeof local};
    TRY(aeth_take_locally(&d.local, pool, bytes, info->name, &block));
    d.drains = block.data;
    aeth_outlet *outlets = (aeth_outlet *)(d.drains + sinks);
    d.sinks = (aeth_sink **)(outlets + sinks * threads);

    aeth_status status = open_drains(&d, instance, info, outlets, launch->threads);
    if (status == AETH_OK) {
        launch->next_work = next_work;
        launch->dispatcher = &d;
        (void)instance->entries[kernel](launch);
        launch->next_work = NULL;
        launch->dispatcher = NULL;
        *ran = true;
        status = empty_drains(&d, info, produced);
    }
    close_drains(&d, pool);
    aeth_pool_give(pool, block);
    return status;
}
