#undef _FORTIFY_SOURCE /* which refuses a jump to another stack */
#include "fibres.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "internal.h"

/* Defined only under AddressSanitizer, which must be told of each switch. */
__attribute__((weak)) void start_switch(void **fake_stack, const void *stack,
                                        size_t bytes) __asm__("__sanitizer_start_switch_fiber");
__attribute__((weak)) void finish_switch(void *fake_stack, const void **old_stack,
                                         size_t *old_bytes) __asm__("__sanitizer_finish_switch_fiber");

enum { STACK_BYTES = 1 << 20 };

struct fibre {
    jmp_buf resumption; /* unlike swapcontext, a jump needs no system call */
    ucontext_t *entry;  /* until it first runs */
    const void *stack;
    size_t stack_bytes;
    void (*work)(void);
    fibre *next_idle;
};

static fibre scheduler, *running, *idle;

static void switch_to(fibre *next)
{
    fibre *volatile self = running;
    void *fake_stack = NULL;
    running = next;
    if (start_switch)
        start_switch(&fake_stack, next->stack, next->stack_bytes);
    if (_setjmp(self->resumption) == 0) {
        if (running->entry)
            setcontext(running->entry);
        _longjmp(running->resumption, 1);
    }
    if (finish_switch)
        finish_switch(fake_stack, NULL, NULL);
}

void fibres_begin(void)
{
    running = &scheduler;
    if (!start_switch)
        return;

    /* The sanitizer reveals a thread's stack only to a switch away from it. */
    void *fake_stack = NULL;
    start_switch(&fake_stack, NULL, 0);
    finish_switch(fake_stack, &scheduler.stack, &scheduler.stack_bytes);
    start_switch(&fake_stack, scheduler.stack, scheduler.stack_bytes);
    finish_switch(fake_stack, NULL, NULL);
}

static void serve(void)
{
    if (finish_switch)
        finish_switch(NULL, NULL, NULL);
    running->entry = NULL;
    for (fibre *self = running;; switch_to(&scheduler)) {
        self->work();
        self->next_idle = idle;
        idle = self;
    }
}

static void add_idle_fibre(void)
{
    idle = malloc(sizeof *idle);
    void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(idle && stack != MAP_FAILED && mprotect(stack, 1, PROT_NONE) == 0, "out of memory");
    static ucontext_t entry;
    *idle = (fibre){.entry = &entry, .stack = stack, .stack_bytes = STACK_BYTES};
    getcontext(&entry);
    entry.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&entry, serve, 0);
}

void fibre_start(void (*work)(void))
{
    if (!idle)
        add_idle_fibre();
    fibre *taken = idle;
    idle = taken->next_idle;
    taken->work = work;
    switch_to(taken);
}

void fibre_resume(fibre *suspended)
{
    switch_to(suspended);
}

void fibre_suspend(fibre **self)
{
    *self = running;
    switch_to(&scheduler);
}
