#ifndef TARGET_H
#define TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A path in a folder that lasts as long as the process. It holds until the next call. */
const char *scratch_file(const char *name, const uint8_t *data, size_t size);

#endif
