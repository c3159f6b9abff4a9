#include "check.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *running_case = "setup";
long allocation_countdown;
static bool failure_is_unclaimed;

void fail_check(const char *file, int line, const char *text)
{
    (void)fprintf(stderr, "%s:%d: %s: failed: %s\n  last error: %s\n", file, line, running_case, text,
                  aeth_last_error());
    abort();
}

bool failure_was_injected(void)
{
    if (!failure_is_unclaimed)
        return false;
    failure_is_unclaimed = false;
    return true;
}

bool must_repeat(aeth_status status, aeth_status expected, const char *words, const char *file, int line,
                 const char *call)
{
    if (failure_was_injected() && status == AETH_ERROR_MEMORY && strstr(aeth_last_error(), "out of "))
        return true;
    if (status != expected || (words && !strstr(aeth_last_error(), words)))
        fail_check(file, line, call);
    return false;
}

bool allocation_fails(void)
{
    if (allocation_countdown == 0 || --allocation_countdown > 0)
        return false;
    failure_is_unclaimed = true;
    return true;
}

/* The linker's --wrap sends the runtime's allocations here. */
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
int real_posix_memalign(void **block, size_t alignment, size_t bytes) __asm__("__real_posix_memalign");
void real_free(void *block) __asm__("__real_free");
void *watched_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
int watched_posix_memalign(void **block, size_t alignment, size_t bytes) __asm__("__wrap_posix_memalign");
void watched_free(void *block) __asm__("__wrap_free");

enum { MOST_LIVE = 1 << 16 };
static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static void *ledger[MOST_LIVE];
static long live, allocations;
static _Atomic size_t array_bytes;

static void *enter_in_ledger(void *block)
{
    pthread_mutex_lock(&ledger_lock);
    CHECK(live < MOST_LIVE);
    if (block)
        ledger[live++] = block;
    allocations++;
    pthread_mutex_unlock(&ledger_lock);
    return block;
}

void *watched_calloc(size_t count, size_t size)
{
    return allocation_fails() ? nullptr : enter_in_ledger(real_calloc(count, size));
}

int watched_posix_memalign(void **block, size_t alignment, size_t bytes)
{
    if (allocation_fails() || bytes > (size_t)1 << 39 || real_posix_memalign(block, alignment, bytes) != 0)
        return 1;
    array_bytes += bytes;
    memset(enter_in_ledger(*block), 0xa5, bytes);
    return 0;
}

void watched_free(void *block)
{
    pthread_mutex_lock(&ledger_lock);
    for (long k = 0; k < live; k++)
        if (ledger[k] == block)
            ledger[k] = ledger[--live];
    pthread_mutex_unlock(&ledger_lock);
    real_free(block);
}

long host_allocations(void)
{
    return allocations;
}

size_t host_bytes_allocated(void)
{
    return array_bytes;
}

long live_host_allocations(void)
{
    return live;
}

int kernel_named(const aeth_module *module, const char *name)
{
    int kernel = 0;
    while (strcmp(module->kernels[kernel].name, name) != 0)
        kernel++;
    return kernel;
}
