/* The steps of a launch, which launch.c puts in order. */
#ifndef AETH_LAUNCH_H
#define AETH_LAUNCH_H

#include "index_state.h"
#include "removal.h"
#include "sinks.h"

typedef struct {
    aeth_instance *instance;
    const aeth_kernel_info *kernel;
    int number; /* the kernel's */
    aeth_launch_info *launch;
    bool ran;
    aeth_fault fault;
    aeth_removal removal;
    aeth_block slots[2]; /* of a plane, by is_sent, on their way to the rank that owns them */
} aeth_run;

/* instance->stale holds the directions of aeth_use.neighbours, and this: other ranks' blocks. */
enum { AETH_STALE_REPLICA = 1 << AETH_DIRECTIONS };

static inline bool aeth_has_sink(const aeth_kernel_info *kernel, aeth_sink_kind kind, int target)
{
    for (int s = 0; s < kernel->sink_count; s++)
        if (kernel->sinks[s].kind == kind && kernel->sinks[s].target == target)
            return true;
    return false;
}

/* Whether the host must learn what the kernel produced before the launch can end. */
static inline bool aeth_has_tallies(const aeth_kernel_info *kernel)
{
    for (int s = 0; s < kernel->sink_count; s++) {
        const aeth_sink_info *sink = &kernel->sinks[s];
        if (aeth_takes_rows(sink->kind) || sink->kind == AETH_SINK_REMOVAL || sink->if_asked)
            return true;
    }
    return false;
}

/* Whether CPU threads hand anything to the runtime. A request without a condition needs no word from them. */
static inline bool aeth_needs_outlets(const aeth_kernel_info *kernel)
{
    for (int s = 0; s < kernel->sink_count; s++)
        if (kernel->sinks[s].kind < AETH_SINK_CLEAR || kernel->sinks[s].if_asked)
            return true;
    return false;
}

static inline bool aeth_reads_ghosts(const aeth_kernel_info *kernel, const aeth_use *use)
{
    return use->neighbours && !aeth_has_sink(kernel, AETH_SINK_PLANE, use->member);
}

/* launch.c. A kernel on ghosts has a pass each for faces, edges and corners, since each may read the ones
 * before; any other has one. A pass skips its kernels if `status` is a failure, and returns the first. */
int aeth_count_passes(const aeth_run *run);
aeth_status aeth_run_pass(aeth_run *run, int pass, aeth_status status);

/* launch_gpu.c. Runs what run->launch is aimed at. `produced` is by sink, and set only with tallies. */
aeth_status aeth_enqueue(aeth_run *run, int64_t *produced);

/* launch_ranks.c */
aeth_status aeth_agree_to_start(aeth_run *run, aeth_status status);
aeth_status aeth_run_together(aeth_run *run);

/* commit.c. Committing adds an overflow to what else the launch has to report. */
aeth_status aeth_prepare_sinks(aeth_run *run, bool capturing);
aeth_status aeth_commit_sinks(aeth_run *run, aeth_status status);

/* swap.c */
aeth_status aeth_swap(aeth_instance *instance, int a, int b);

/* halos.c. Starting needs the members acquired. It fills the ghosts in instance->stale that need no
 * message, and narrows *inner to the cells that do not wait for one. aeth_exchange_finish() must follow.
 * A single process only wraps. */
aeth_status aeth_wrap_ghosts(aeth_instance *instance, const aeth_kernel_info *kernel);
int64_t aeth_stale_ghosts(const aeth_buffer *buffer, const aeth_use *use, bool distrusts_all);
aeth_status aeth_reserve_halos(const aeth_run *run);
aeth_status aeth_start_halos(const aeth_run *run, aeth_box *inner);

/* replicas.c, only with several ranks. Reserving is the last step that may allocate; the
 * others go on past a failure, since other ranks wait for them. */
bool aeth_lacks_replica(const aeth_run *run, int member, bool reads_anywhere);
aeth_status aeth_reserve_replicas(aeth_run *run);
aeth_status aeth_refresh_replicas(aeth_instance *instance);
aeth_status aeth_clear_others_slots(const aeth_run *run);
aeth_status aeth_merge_across_ranks(const aeth_run *run);

#endif
