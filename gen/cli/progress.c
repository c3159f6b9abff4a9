#include "gen/cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { SECOND = 1000000000 };

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

int64_t nanoseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

bool can_show_progress(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

progress start_progress(int64_t steps)
{
    const int64_t now = read_clock(CLOCK_MONOTONIC_COARSE);
    return (progress){.steps = steps, .started = now, .next_update = now + SECOND};
}

void show_progress(progress *line, int64_t done)
{
    const int64_t now = read_clock(CLOCK_MONOTONIC_COARSE);
    if (now < line->next_update)
        return;
    line->next_update = now + SECOND / 4;
    line->is_visible = true;
    const double seconds =
        (double)(now - line->started) / SECOND * (double)(line->steps - done) / (double)done;
    const double unit = seconds < 100 ? 1 : seconds < 6000 ? 60 : 3600;
    fprintf(stderr, ERASE_LINE "step %" PRId64 " of %" PRId64 " (%d%%), %.0f %s left", done, line->steps,
            (int)(100 * (double)done / (double)line->steps), seconds / unit,
            unit == 1    ? "s"
            : unit == 60 ? "min"
                         : "h");
}

void hide_progress(progress *line)
{
    if (line->is_visible)
        fputs(ERASE_LINE, stderr);
    line->is_visible = false;
}
