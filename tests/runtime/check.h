/* Checks that abort, and a watch on the runtime's allocations that can make one fail. */
#ifndef CHECK_H
#define CHECK_H

#include <aether.h>

extern const char *running_case;
extern long allocation_countdown; /* to the one that fails; 0: none will */
bool allocation_fails(void);

/* Whether an allocation was made to fail since the last time of asking. */
bool failure_was_injected(void);

long host_allocations(void); /* by the runtime, so far */
long live_host_allocations(void);
size_t host_bytes_allocated(void); /* in arrays, so far */

int kernel_named(const aeth_module *module, const char *name);

[[noreturn]] void fail_check(const char *file, int line, const char *text);
bool must_repeat(aeth_status status, aeth_status expected, const char *words, const char *file, int line,
                 const char *call);

#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition))

/* The call must give this status, with `words` in its message. */
#define FAILS(call, status, words) \
    do { \
    } while (must_repeat(call, status, words, __FILE__, __LINE__, #call))
#define OK(call) FAILS(call, AETH_OK, nullptr)

#endif
