/* A stand-in for the CUDA runtime, as unforgiving as CUDA's rules allow.
 *
 * Work runs only when something waits for it, and streams overtake each other
 * in a seeded order. Device memory starts as garbage, and touching it from the
 * host is a crash. Any misuse that it can see aborts with a message.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    unsigned schedule; /* 0 runs only what a wait depends on; others seed an order */
    int error;         /* what every call returns, as with no driver or a lost device */
    int launch_error;  /* what launches return */
    int deaf_stream;   /* ignores its event waits; 1 is the first created since the reset */
    bool deaf_host;    /* cudaEventSynchronize returns at once */
    int max_pitch;     /* 0: the hardware's */
    bool no_concurrent_managed_access;
    bool (*allocation_fails)(void);
} standin_settings;

typedef struct {
    long uploads, downloads, uploaded_bytes, downloaded_bytes, device_copies, prefetches,
        advice; /* enqueued */
    long kernels_run, transfers_run;
    long allocations; /* of memory, streams, events and pools */
    long live;        /* those not yet freed */
    bool pool_keeps_memory;
} standin_counts;

extern standin_counts standin_count;

/* Finishes all work, zeroes the counts except `live`, and applies the settings. */
void standin_reset(standin_settings settings);
extern standin_settings standin_setting;

/* What shim.h needs. */
typedef struct {
    unsigned x, y, z;
} standin_index;

typedef struct {
    standin_index thread, block, block_size, grid_size;
    unsigned lane;
} standin_position;

extern standin_position standin_here;

typedef struct {
    standin_index grid, block;
    void (*thread)(const void *closure);
    char *shared; /* all __shared__ variables, which each block gets afresh, as garbage */
    size_t shared_bytes;
} standin_kernel;

/* Enqueues the kernel with a copy of `closure`. Returns a cudaError_t. */
int standin_launch(standin_kernel kernel, const void *closure, size_t bytes, void *stream);

/* These wait for every thread concerned that has not ended. An exchange gives
 * the lanes that took part, with their values; the other values are garbage. */
void standin_barrier(void);
void standin_named_barrier(unsigned name, unsigned threads);
unsigned standin_exchange(unsigned mask, uint64_t value, uint64_t values[32]);
unsigned standin_active_lanes(void);

bool standin_is_shared(const void *address);

/* Aborts, naming the broken rule. */
__attribute__((noreturn)) void standin_misuse(const char *rule);

/* Lets other threads run: certainly if `waiting`, else now and then. */
void standin_yield(bool waiting);

#ifdef __cplusplus
}
#endif

#endif
