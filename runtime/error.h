#ifndef AETH_ERROR_H
#define AETH_ERROR_H

#include <aether.h>

enum { AETH_LONGEST_MESSAGE = 1024 };

#define AETH_HEADROOM_FORMAT "slot %" PRId64 " of '%s' has more terms than a reproducible sum can hold"
#define AETH_BAND_RANGE "a band holds zero, INF, NAN or a magnitude from 2^-94 up to 2^126"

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

/* Attaches a report to the latest message. */
void aeth_set_fault_report(const aeth_fault_report *fault);

static inline aeth_status first_failure(aeth_status first, aeth_status second)
{
    return first != AETH_OK ? first : second;
}

#endif
