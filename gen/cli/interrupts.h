/* Postpones Ctrl-C and its like while temporary files exist, so that none is left behind.
 * Programs that we start are not shielded. The pairs may nest. */
#ifndef GEN_CLI_INTERRUPTS_H
#define GEN_CLI_INTERRUPTS_H

void hold_interrupts(void);

/* The outermost call ends the process if an interrupt came meanwhile. */
void release_interrupts(void);

#endif
