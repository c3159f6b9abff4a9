#include "gen/cli/fail.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool fail(const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    fputs("aethc: error: ", stderr);
    vfprintf(stderr, pattern, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

bool flush_output(void)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail("cannot write to standard output: %s", strerror(errno));
}
