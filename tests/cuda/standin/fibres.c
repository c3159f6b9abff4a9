/* Runs a kernel on the CPU: blocks one after another, and a block's threads on
 * fibres, both in shuffled order. A fibre whose thread ends takes the next, so
 * only threads that yield cost a switch. */
#include "internal.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Defined only under AddressSanitizer, which must be told of each switch. */
__attribute__((weak)) void start_switch(void **fake_stack, const void *stack,
                                        size_t bytes) __asm__("__sanitizer_start_switch_fiber");
__attribute__((weak)) void finish_switch(void *fake_stack, const void **old_stack,
                                         size_t *old_bytes) __asm__("__sanitizer_finish_switch_fiber");

enum { MAX_THREADS = 1024, MAX_ARGUMENT_BYTES = 32764, STACK_BYTES = 1 << 20, PATIENCE = 10000000 };

typedef struct {
    ucontext_t context;
    const void *stack;
    size_t stack_bytes;
    bool is_in_thread;
} fibre;

typedef struct {
    standin_index grid, block;
    void (*thread)(const void *closure);
    max_align_t closure[];
} launch;

standin_position standin_here;

static const launch *kernel;
static fibre scheduler, fibres[MAX_THREADS], *running;
static unsigned *thread_order, threads_left;

static void switch_to(fibre *next)
{
    fibre *const self = running;
    void *fake_stack = NULL;
    volatile bool resumed = false;
    running = next;
    if (start_switch)
        start_switch(&fake_stack, next->stack, next->stack_bytes);
    getcontext(&self->context); /* swapcontext would make the sanitizer print a warning */
    if (!resumed) {
        resumed = true;
        setcontext(&next->context);
    }
    if (finish_switch)
        finish_switch(fake_stack, NULL, NULL);
}

static standin_index unflatten(unsigned flat, standin_index size)
{
    return (standin_index){flat % size.x, flat / size.x % size.y, flat / size.x / size.y};
}

static void run_threads(void)
{
    if (finish_switch)
        finish_switch(NULL, NULL, NULL);
    for (fibre *self = running;; switch_to(&scheduler)) {
        self->is_in_thread = true;
        fesetenv(FE_DFL_ENV); /* a GPU knows nothing of the host's rounding mode */
        while (threads_left > 0) {
            standin_here.thread = unflatten(thread_order[--threads_left], kernel->block);
            kernel->thread(kernel->closure);
        }
        self->is_in_thread = false;
    }
}

void standin_yield(bool waiting)
{
    if (!waiting && standin_random() % 8 != 0)
        return;
    const standin_index thread = standin_here.thread;
    switch_to(&scheduler);
    standin_here.thread = thread;
}

static void prepare(fibre *idle)
{
    if (idle->stack)
        return;
    void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(stack != MAP_FAILED && mprotect(stack, 1, PROT_NONE) == 0, "out of memory");
    getcontext(&idle->context);
    idle->stack = idle->context.uc_stack.ss_sp = stack;
    idle->stack_bytes = idle->context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&idle->context, run_threads, 0);
}

static void run_block(void)
{
    fibre *active[MAX_THREADS];
    unsigned active_count = 0, started = 0;
    for (long turns = 0; threads_left > 0 || active_count > 0; turns++) {
        MUST(turns < PATIENCE, "the threads of a block wait for each other forever");
        const unsigned pick = active_count ? standin_random() % (active_count + (threads_left > 0)) : 0;
        if (pick == active_count) {
            active[active_count++] = &fibres[started++];
            prepare(active[pick]);
        }
        switch_to(active[pick]);
        if (!active[pick]->is_in_thread)
            active[pick] = active[--active_count];
    }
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

/* The sanitizer reveals a thread's stack only to a switch away from it. */
static void find_scheduler_stack(void)
{
    void *fake_stack = NULL;
    if (!start_switch)
        return;
    start_switch(&fake_stack, NULL, 0);
    finish_switch(fake_stack, &scheduler.stack, &scheduler.stack_bytes);
    start_switch(&fake_stack, scheduler.stack, scheduler.stack_bytes);
    finish_switch(fake_stack, NULL, NULL);
}

static void run_kernel(const void *data)
{
    kernel = data;
    running = &scheduler;
    find_scheduler_stack();
    const standin_index grid = kernel->grid, block = kernel->block;
    const unsigned block_count = grid.x * grid.y * grid.z, thread_count = block.x * block.y * block.z;
    unsigned *block_order = shuffled(block_count);
    for (unsigned k = 0; k < block_count; k++) {
        standin_here = (standin_position){
            .block = unflatten(block_order[k], grid), .block_size = block, .grid_size = grid};
        thread_order = shuffled(thread_count);
        threads_left = thread_count;
        run_block();
        free(thread_order);
    }
    free(block_order);
    standin_count.kernels_run++;
}

int standin_launch(standin_index grid, standin_index block, void (*thread)(const void *closure),
                   const void *closure, size_t bytes, void *stream)
{
    API_CALL;
    const uint64_t threads = (uint64_t)block.x * block.y * block.z,
                   blocks = (uint64_t)grid.x * grid.y * grid.z;
    if (standin_setting.launch_error)
        return standin_setting.launch_error;
    if (threads == 0 || threads > MAX_THREADS || blocks == 0 || blocks > INT32_MAX || grid.y > 65535 ||
        grid.z > 65535)
        return cudaErrorInvalidConfiguration;
    MUST(bytes <= MAX_ARGUMENT_BYTES + sizeof thread, "a kernel's arguments are too large");

    launch *queued = malloc(sizeof *queued + bytes);
    MUST(queued, "out of memory");
    *queued = (launch){grid, block, thread};
    memcpy(queued->closure, closure, bytes);
    standin_enqueue(stream, run_kernel, queued, sizeof *queued + bytes);
    free(queued);
    return cudaSuccess;
}
