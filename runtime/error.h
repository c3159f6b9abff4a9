#ifndef AETH_ERROR_H
#define AETH_ERROR_H

#include <aether.h>

/* Returns from the calling function if `call` fails. */
#define TRY(call) \
    do { \
        const aeth_status tried = (call); \
        if (tried != AETH_OK) \
            return tried; \
    } while (0)

__attribute__((cold, format(printf, 1, 2))) void aeth_set_error(const char *format, ...);

/* Records the message and gives `status`. A macro, so that analysers see the value. */
#define FAIL(status, ...) (aeth_set_error(__VA_ARGS__), (status))

#define REQUIRE(pointer) \
    TRY((pointer) ? AETH_OK : FAIL(AETH_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer))

/* Adds to the latest message, for a second failure of the same call. */
__attribute__((cold, format(printf, 1, 2))) void aeth_extend_error(const char *format, ...);

/* Fails unless `slot` is AETH_NO_SLOT. */
aeth_status aeth_check_headroom(const char *member, int64_t slot);

/* Records the message and report for a fault that a kernel of `module` left. */
void aeth_set_fault(const aeth_module *module, const int64_t *counts, const aeth_fault *fault);

static inline aeth_status first_failure(aeth_status first, aeth_status second)
{
    return first != AETH_OK ? first : second;
}

#endif
