/* Runs a kernel on the CPU. A few blocks are resident at once, and their threads
 * take turns on fibres; blocks, threads and turns all come in shuffled order.
 * A fibre whose thread ends takes the next, so only waiting costs a switch. */
#include "internal.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "fibres.h"

enum {
    WARP = 32,
    BARRIERS = 16,
    MAX_THREADS = 1024,
    MAX_ARGUMENT_BYTES = 32764,
    RESIDENT = 3,
    PATIENCE = 10000000
};

typedef struct {
    standin_kernel kernel;
    max_align_t closure[];
} launch;

typedef struct {
    fibre *fibre;
    unsigned mask;    /* whom it waits for; afterwards, who came */
    const void *site; /* of its __activemask() */
    uint64_t value, *values;
} thread;

/* Sets of lanes. */
typedef struct {
    unsigned alive, exchanging, converging, at_barrier, spinning;
    unsigned at_named[BARRIERS]; /* among those at_barrier, if they gave a count */
} warp;

typedef struct {
    standin_index index;
    unsigned *order, unstarted, alive, at_barrier;
    unsigned named_counts[BARRIERS]; /* what those who wait there expect, or 0 */
    unsigned ready[MAX_THREADS], ready_count;
    thread threads[MAX_THREADS];
    warp warps[MAX_THREADS / WARP];
    char *shared; /* while another block has the real thing */
} block;

standin_position standin_here;

static const launch *running;
static block *current;
static unsigned self;
static bool is_spinning;

#define FOR_EACH(lane, lanes) \
    for (unsigned rest = (lanes), (lane); rest && ((lane) = (unsigned)__builtin_ctz(rest), 1); \
         rest &= rest - 1)

static standin_index unflatten(unsigned flat, standin_index size)
{
    return (standin_index){flat % size.x, flat / size.x % size.y, flat / size.x / size.y};
}

static void become(unsigned id)
{
    self = id;
    standin_here.thread = unflatten(id, running->kernel.block);
    standin_here.lane = id % WARP;
}

static void wake(unsigned first, unsigned lanes)
{
    FOR_EACH (lane, lanes) {
        current->threads[first + lane].mask = lanes;
        current->ready[current->ready_count++] = first + lane;
    }
}

static void complete_exchanges(warp *w, unsigned first)
{
    thread *lanes = &current->threads[first];
    for (unsigned untried = w->exchanging; untried;) {
        const unsigned mask = lanes[__builtin_ctz(untried)].mask;
        unsigned present = 0;
        FOR_EACH (lane, untried)
            present |= (unsigned)(lanes[lane].mask == mask) << lane;
        untried &= ~present;
        if (present != (mask & w->alive))
            continue;
        uint64_t values[WARP];
        for (unsigned lane = 0; lane < WARP; lane++)
            values[lane] = present >> lane & 1 ? lanes[lane].value : 0xa5a5a5a5a5a5a5a5;
        FOR_EACH (lane, present)
            memcpy(lanes[lane].values, values, sizeof values);
        w->exchanging &= ~present;
        wake(first, present);
    }
}

/* Once no other lane can still come, those at one site go on together. Hardware
 * does not promise even that much, so sometimes a part of them stays behind. */
static void complete_convergence(warp *w, unsigned first)
{
    const thread *lanes = &current->threads[first];
    if (!w->converging || w->alive & ~(w->exchanging | w->converging | w->at_barrier | w->spinning))
        return;
    const unsigned leader = (unsigned)__builtin_ctz(w->converging);
    const unsigned candidates =
        standin_random() % 8 ? w->converging : w->converging & (standin_random() | 1U << leader);
    unsigned together = 0;
    FOR_EACH (lane, candidates)
        together |= (unsigned)(lanes[lane].site == lanes[leader].site) << lane;
    w->converging &= ~together;
    wake(first, together);
}

/* A warp arrives when all its lanes that have not ended do, and then counts as 32 threads. */
static void complete_named_barrier(unsigned name)
{
    unsigned arrived = 0;
    for (unsigned k = 0; k < MAX_THREADS / WARP; k++)
        arrived |=
            (unsigned)(current->warps[k].alive && current->warps[k].at_named[name] == current->warps[k].alive)
            << k;
    if ((unsigned)__builtin_popcount(arrived) * WARP < current->named_counts[name])
        return;
    FOR_EACH (k, arrived) {
        warp *w = &current->warps[k];
        wake(k * WARP, w->alive);
        w->at_barrier = w->at_named[name] = 0;
    }
    for (unsigned k = 0; k < MAX_THREADS / WARP; k++)
        MUST(!current->warps[k].at_named[name], "more threads use a named barrier than it counts");
    current->named_counts[name] = 0;
}

/* Wakes whoever was waiting for the running thread to arrive or end. */
static void settle(void)
{
    complete_exchanges(&current->warps[self / WARP], self / WARP * WARP);
    complete_convergence(&current->warps[self / WARP], self / WARP * WARP);
    const warp *own = &current->warps[self / WARP];
    for (unsigned name = 0; name < BARRIERS && own->alive && own->at_barrier == own->alive; name++)
        if (own->at_named[name] == own->alive)
            complete_named_barrier(name);
    if (current->at_barrier == 0 || current->at_barrier < current->alive)
        return;
    for (unsigned w = 0; w < MAX_THREADS / WARP; w++) {
        wake(w * WARP, current->warps[w].at_barrier);
        current->warps[w].at_barrier = 0;
    }
    current->at_barrier = 0;
}

static unsigned wait_among(unsigned *lanes)
{
    thread *own = &current->threads[self];
    *lanes |= 1U << self % WARP;
    settle();
    fibre_suspend(&own->fibre);
    return own->mask;
}

void standin_yield(bool waiting)
{
    if (!waiting && standin_random() % 8 != 0)
        return;
    unsigned nobody = 0, *lanes = waiting ? &current->warps[self / WARP].spinning : &nobody;
    is_spinning = waiting;
    current->ready[current->ready_count++] = self;
    wait_among(lanes);
    *lanes &= ~(1U << self % WARP);
}

void standin_barrier(void)
{
    current->at_barrier++;
    wait_among(&current->warps[self / WARP].at_barrier);
}

void standin_named_barrier(unsigned name, unsigned threads)
{
    MUST(name < BARRIERS && threads > 0 && threads % WARP == 0, "no such named barrier, or not whole warps");
    unsigned *expected = &current->named_counts[name];
    MUST(*expected == 0 || *expected == threads, "threads disagree on a named barrier's count");
    *expected = threads;
    current->warps[self / WARP].at_named[name] |= 1U << self % WARP;
    wait_among(&current->warps[self / WARP].at_barrier);
}

bool standin_is_shared(const void *address)
{
    return (uintptr_t)address - (uintptr_t)running->kernel.shared < running->kernel.shared_bytes;
}

unsigned standin_exchange(unsigned mask, uint64_t value, uint64_t values[32])
{
    MUST(mask >> self % WARP & 1, "a lane is missing from its own mask");
    current->threads[self] = (thread){.mask = mask, .value = value, .values = values};
    return wait_among(&current->warps[self / WARP].exchanging);
}

__attribute__((noinline)) unsigned standin_active_lanes(void)
{
    current->threads[self].site = __builtin_return_address(0);
    return wait_among(&current->warps[self / WARP].converging);
}

static void run_threads(void)
{
    while (current->unstarted > 0) {
        become(current->order[--current->unstarted]);
        running->kernel.thread(running->closure);
        current->warps[self / WARP].alive &= ~(1U << self % WARP);
        current->alive--;
        settle();
    }
}

static void take_turn(void)
{
    const unsigned choices = current->ready_count + (current->unstarted > 0);
    MUST(choices > 0, "deadlock: threads wait at a barrier or warp operation that others never reach");
    const unsigned pick = standin_random() % choices;
    if (pick == current->ready_count) {
        fibre_start(run_threads);
        return;
    }
    become(current->ready[pick]);
    current->ready[pick] = current->ready[--current->ready_count];
    fibre_resume(current->threads[self].fibre);
}

static unsigned *shuffled(unsigned count)
{
    unsigned *order = malloc(count * sizeof *order);
    MUST(order, "out of memory");
    for (unsigned k = 0; k < count; k++) {
        const unsigned place = standin_random() % (k + 1);
        order[k] = place < k ? order[place] : k;
        order[place] = k;
    }
    return order;
}

static block *new_block(unsigned flat)
{
    const standin_kernel *kernel = &running->kernel;
    const unsigned count = kernel->block.x * kernel->block.y * kernel->block.z;
    block *created = malloc(sizeof *created + kernel->shared_bytes);
    MUST(created, "out of memory");
    *created = (block){unflatten(flat, kernel->grid), shuffled(count), count, count,
                       .shared = (char *)(created + 1)};
    for (unsigned id = 0; id < count; id++)
        created->warps[id / WARP].alive |= 1U << id % WARP;
    memset(created->shared, 0xa5, kernel->shared_bytes);
    return created;
}

static void make_current(block *next)
{
    const standin_kernel *kernel = &running->kernel;
    if (kernel->shared_bytes && current)
        memcpy(current->shared, kernel->shared, kernel->shared_bytes);
    if (kernel->shared_bytes)
        memcpy(kernel->shared, next->shared, kernel->shared_bytes);
    current = next;
    standin_here =
        (standin_position){.block = next->index, .block_size = kernel->block, .grid_size = kernel->grid};
}

static void run_kernel(const void *data)
{
    running = data;
    fenv_t host_environment; /* of which a GPU knows nothing */
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    fibres_begin();
    const standin_index grid = running->kernel.grid;
    unsigned waiting = grid.x * grid.y * grid.z, *order = shuffled(waiting), resident_count = 0;
    block *resident[RESIDENT];
    for (long turns = 0; waiting + resident_count > 0;) {
        while (waiting > 0 && resident_count < RESIDENT)
            resident[resident_count++] = new_block(order[--waiting]);
        const unsigned pick = standin_random() % resident_count;
        make_current(resident[pick]);
        is_spinning = false;
        for (unsigned left = 1 + standin_random() % 4096; left > 0 && current->alive > 0 && !is_spinning;
             left--) {
            MUST(++turns < PATIENCE, "threads spin forever");
            take_turn();
        }
        if (current->alive > 0)
            continue;
        free(current->order);
        free(current);
        current = NULL;
        resident[pick] = resident[--resident_count];
        turns = 0;
    }
    free(order);
    fesetenv(&host_environment);
    standin_count.kernels_run++;
}

int standin_launch(standin_kernel kernel, const void *closure, size_t bytes, void *stream)
{
    API_CALL;
    const standin_index grid = kernel.grid, size = kernel.block;
    const uint64_t threads = (uint64_t)size.x * size.y * size.z, blocks = (uint64_t)grid.x * grid.y * grid.z;
    if (standin_setting.launch_error)
        return standin_setting.launch_error;
    if (threads == 0 || threads > MAX_THREADS || blocks == 0 || blocks > INT32_MAX || grid.y > 65535 ||
        grid.z > 65535)
        return cudaErrorInvalidConfiguration;
    MUST(bytes <= MAX_ARGUMENT_BYTES + sizeof kernel.thread, "a kernel's arguments are too large");

    launch *queued = malloc(sizeof *queued + bytes);
    MUST(queued, "out of memory");
    queued->kernel = kernel;
    memcpy(queued->closure, closure, bytes);
    standin_enqueue(stream, run_kernel, queued, sizeof *queued + bytes);
    free(queued);
    return cudaSuccess;
}
