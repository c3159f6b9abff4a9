/* Cooperative threads of execution. One runs at a time, under the stand-in's lock. */
#ifndef STANDIN_FIBRES_H
#define STANDIN_FIBRES_H

typedef struct fibre fibre;

/* Makes the calling thread the one that fibres return to. */
void fibres_begin(void);

/* Runs `work` on a fibre until it suspends or ends. */
void fibre_start(void (*work)(void));
void fibre_resume(fibre *suspended);

/* Stores the running fibre in *self, and goes back to what started or resumed it. */
void fibre_suspend(fibre **self);

#endif
