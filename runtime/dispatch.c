/* Hands the samples of a kernel with sinks to its CPU threads.
 *
 * Without rows, each worker gets its usual share. With rows, workers draw
 * pieces in order, and a finished piece waits only for the one before it to claim
 * its rows. That piece has been drawn, so it is running: nothing can deadlock,
 * even if the workers run one after another.
 */
#include "sinks.h"

#include <sched.h>
#include <string.h>

enum { MOST_PIECE_SAMPLES = 32768, MOST_PIECE_COST = 4000000, SPINS_BEFORE_YIELDING = 2000 };

typedef struct {
    aeth_lone_counter next_piece, claiming_piece;
    int sink_count;
    bool has_rows, has_ordered_rows;
    int64_t samples, pieces;
    int64_t piece_samples; /* 0: the pieces are shares, each with outlets of its own */
    aeth_drain *drains;
    aeth_lone_counter *workers; /* the piece that each has */
    aeth_sink **sinks;          /* each outlet's, side by side for one worker or share */
} dispatcher;

static void take_in(dispatcher *d, int64_t piece, aeth_sink *const *sinks)
{
    for (int spins = 0; d->has_ordered_rows &&
                        atomic_load_explicit(&d->claiming_piece.value, memory_order_acquire) != piece;)
        if (spins < SPINS_BEFORE_YIELDING)
            spins++;
        else
            sched_yield();
    for (int s = 0; s < d->sink_count; s++)
        if (aeth_takes_rows(d->drains[s].kind))
            aeth_claim_rows((aeth_outlet *)sinks[s]);
    if (d->has_ordered_rows)
        atomic_store_explicit(&d->claiming_piece.value, piece + 1, memory_order_release);
    for (int s = 0; s < d->sink_count; s++)
        if (aeth_takes_rows(d->drains[s].kind))
            aeth_copy_rows((aeth_outlet *)sinks[s]);
}

static bool next_work(const aeth_launch_info *launch, int worker, aeth_work *work)
{
    dispatcher *d = launch->dispatcher;
    _Atomic int64_t *own = &d->workers[worker].value;
    if (work->sinks && !d->has_rows)
        return false;
    if (work->sinks)
        take_in(d, *own, work->sinks);
    const int64_t piece =
        d->has_rows ? atomic_fetch_add_explicit(&d->next_piece.value, 1, memory_order_relaxed) : worker;
    atomic_store_explicit(own, piece, memory_order_relaxed);
    if (piece >= d->pieces)
        return false;

    if (d->piece_samples) {
        const int64_t begin = piece * d->piece_samples;
        *work = (aeth_work){begin, aeth_min(begin + d->piece_samples, d->samples),
                            &d->sinks[worker * d->sink_count]};
    } else {
        const int share = (int)piece, shares = (int)d->pieces;
        *work =
            (aeth_work){aeth_share_begin(d->samples, share, shares),
                        aeth_share_begin(d->samples, share + 1, shares), &d->sinks[share * d->sink_count]};
    }
    return true;
}

static bool depends_on_order(const aeth_member_info *plane)
{
    const bool is_float = plane->type.scalar == AETH_F32 || plane->type.scalar == AETH_F64;
    return plane->policy == AETH_COMPENSATED || (plane->policy == AETH_ATOMIC && is_float);
}

static void plan(dispatcher *d, const aeth_module *module, const aeth_kernel_info *kernel, int threads)
{
    bool needs_shares = false;
    for (const aeth_sink_info *sink = kernel->sinks; sink < kernel->sinks + kernel->sink_count; sink++) {
        d->has_rows = d->has_rows || aeth_takes_rows(sink->kind);
        d->has_ordered_rows =
            d->has_ordered_rows || sink->kind == AETH_SINK_ROWS || sink->kind == AETH_SINK_TAGGED_ROWS;
        needs_shares = needs_shares ||
                       (sink->kind == AETH_SINK_PLANE && depends_on_order(&module->members[sink->target]));
    }
    d->pieces = (int)aeth_min(threads, (d->samples + 63) / 64); /* so that none is empty */
    if (needs_shares || !d->has_rows)
        return;
    const int64_t affordable =
        aeth_min(MOST_PIECE_SAMPLES, MOST_PIECE_COST / (kernel->cost > 0 ? kernel->cost : 1));
    d->piece_samples = (aeth_min(affordable, d->samples / threads / 4) / 64 + 1) * 64;
    d->pieces = (d->samples + d->piece_samples - 1) / d->piece_samples;
}

static aeth_status open_drains(dispatcher *d, const aeth_instance *instance, const aeth_kernel_info *kernel,
                               aeth_outlet *outlets, int threads)
{
    const int64_t share = d->samples / threads + 1;
    for (int s = 0; s < d->sink_count; s++) {
        const aeth_sink_info *info = &kernel->sinks[s];
        aeth_drain *drain = &d->drains[s];
        *drain = (aeth_drain){.context = instance->context,
                              .kind = info->kind,
                              .outlets = &outlets[s * threads],
                              .outlet_count = threads};
        for (int k = 0; k < threads; k++) {
            drain->outlets[k].drain = drain;
            d->sinks[k * d->sink_count + s] = &drain->outlets[k].sink;
        }
        if (info->kind == AETH_SINK_PLANE)
            TRY(aeth_open_plane_drain(drain, instance->buffers[info->target], share));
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
        for (int k = 0; kernel->sinks[s].if_asked && k < drain->outlet_count; k++)
            produced[s] |= drain->outlets[k].sink.count;
        if (drain->kind == AETH_SINK_PLANE)
            status = first_failure(status, aeth_merge_plane_drain(drain));
    }
    return status;
}

/* Backwards, so that the next launch's threads get the same blocks again. */
static void close_drains(dispatcher *d, aeth_host_pool *pool)
{
    for (int s = d->sink_count - 1; s >= 0; s--) {
        const aeth_drain *drain = &d->drains[s];
        for (int k = drain->outlet_count - 1; k >= 0; k--) {
            for (int log = 0; log < drain->outlets[k].log_count; log++)
                aeth_pool_give(pool, drain->outlets[k].logs[log].block);
            aeth_pool_give(pool, drain->outlets[k].block);
        }
        aeth_pool_give(pool, drain->columns);
    }
}

aeth_status aeth_dispatch(aeth_instance *instance, int kernel, aeth_launch_info *launch, bool *ran)
{
    const aeth_kernel_info *info = &instance->module->kernels[kernel];
    aeth_host_pool *pool = &instance->context->scratch;
    const size_t sinks = (size_t)info->sink_count, threads = (size_t)launch->threads;
    const size_t bytes = sinks * sizeof(aeth_drain) + threads * sizeof(aeth_lone_counter) +
                         sinks * threads * (sizeof(aeth_outlet) + sizeof(aeth_sink *));
    aeth_block block;
    TRY(aeth_pool_take(pool, bytes, info->name, &block));
    dispatcher d = {.sink_count = info->sink_count,
                    .samples = instance->counts[info->domain],
                    .drains = memset(block.data, 0, bytes)};
    d.workers = (aeth_lone_counter *)(d.drains + sinks);
    aeth_outlet *outlets = (aeth_outlet *)(d.workers + threads);
    d.sinks = (aeth_sink **)(outlets + sinks * threads);

    plan(&d, instance->module, info, launch->threads);
    aeth_status status = open_drains(&d, instance, info, outlets, launch->threads);
    if (status == AETH_OK) {
        launch->next_work = next_work;
        launch->dispatcher = &d;
        (void)instance->entries[kernel](launch);
        launch->dispatcher = NULL;
        *ran = true;
        status = empty_drains(&d, info, instance->produced);
    }
    close_drains(&d, pool);
    aeth_pool_give(pool, block);
    return status;
}
