/* Postpones Ctrl-C and its like while temporary files exist, so that none is left behind.
 * Programs that we start are not shielded. The pairs may nest. */
#ifndef GEN_CLI_INTERRUPTS_H
#define GEN_CLI_INTERRUPTS_H

#include <sys/types.h>

void hold_interrupts(void);

/* Until they are released, a child also gets those that were sent to us rather than typed at the terminal. */
void pass_interrupts_to(pid_t child);

/* The outermost call ends the process if an interrupt came meanwhile. */
void release_interrupts(void);

#endif
