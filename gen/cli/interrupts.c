#include "gen/cli/interrupts.h"

#include "dsl/arena.h"

#include <signal.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction before[COUNT_OF(interrupts)];
static int depth;
static _Atomic int received;
static _Atomic pid_t passed_to;

/* A handler rather than a mask, because OpenMP's threads would take a signal that we blocked. */
static void remember(int number, siginfo_t *info, void *context)
{
    (void)context;
    received = number;
    if (passed_to > 0 && info->si_code != SI_KERNEL)
        kill(passed_to, number);
}

void hold_interrupts(void)
{
    if (depth++ > 0)
        return;
    struct sigaction action = {.sa_sigaction = remember, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigemptyset(&action.sa_mask);
    for (int k = 0; k < COUNT_OF(interrupts); k++)
        if (sigaction(interrupts[k], nullptr, &before[k]) == 0 && before[k].sa_handler != SIG_IGN)
            sigaction(interrupts[k], &action, nullptr);
}

void pass_interrupts_to(pid_t child)
{
    passed_to = child;
    if (received)
        kill(child, received);
}

void release_interrupts(void)
{
    passed_to = 0;
    if (--depth > 0)
        return;
    for (int k = 0; k < COUNT_OF(interrupts); k++)
        sigaction(interrupts[k], &before[k], nullptr);
    if (received)
        raise(received);
}
