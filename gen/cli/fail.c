#include "gen/cli/fail.h"

#include <stdio.h>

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
