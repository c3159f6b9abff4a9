/* One line on a terminal that says how far a long run has come. */
#ifndef GEN_CLI_PROGRESS_H
#define GEN_CLI_PROGRESS_H

#include <stdint.h>

typedef struct {
    int64_t steps;
    int64_t started, next_update; /* in nanoseconds */
    bool is_visible;
} progress;

int64_t nanoseconds(void);

/* Whether standard error is a terminal that can redraw a line. */
bool can_show_progress(void);

progress start_progress(int64_t steps);

/* Cheap enough to call after every step. A short run shows nothing. */
void show_progress(progress *line, int64_t done);

/* Before anything else is printed. */
void hide_progress(progress *line);

#endif
