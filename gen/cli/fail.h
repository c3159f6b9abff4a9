/* Errors that have no place in a source file. */
#ifndef GEN_CLI_FAIL_H
#define GEN_CLI_FAIL_H

#include "dsl/text.h"

/* Prints "aethc: error: ..." to stderr. Returns false, for the caller to pass on. */
PRINTF_LIKE(1) bool fail(const char *pattern, ...);

/* Fails if something printed to stdout did not arrive. */
bool flush_output(void);

#endif
