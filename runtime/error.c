/* Each thread's latest failure. */
#include "error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host_memory.h"

static _Thread_local char message[AETH_LONGEST_MESSAGE];
static _Thread_local aeth_fault_report report;

const char *aeth_last_error(void)
{
    return message;
}

const aeth_fault_report *aeth_last_fault(void)
{
    return report.kernel ? &report : NULL;
}

void aeth_set_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report.kernel = NULL;
}

void aeth_extend_error(const char *format, ...)
{
    const size_t length = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
}

aeth_status aeth_check_headroom(const char *member, int64_t slot)
{
    return slot == AETH_NO_SLOT ? AETH_OK : FAIL(AETH_ERROR_HEADROOM, AETH_HEADROOM_FORMAT, slot, member);
}

void aeth_set_fault_report(const aeth_fault_report *fault)
{
    report = *fault;
}
