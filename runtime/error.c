/* Each thread's latest failure. */
#include "error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host_memory.h"

#define HEADROOM_FORMAT "slot %" PRId64 " of '%s' has more terms than a reproducible sum can hold"

static _Thread_local char message[1024];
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
    return slot == AETH_NO_SLOT ? AETH_OK : FAIL(AETH_ERROR_HEADROOM, HEADROOM_FORMAT, slot, member);
}

static void describe_index(char *text, size_t size, const aeth_fault_report *fault, const char *domain)
{
    char index[24];
    (void)snprintf(index, sizeof index, fault->site->is_unsigned ? "%" PRIu64 : "%" PRId64, fault->value);
    if (!domain)
        (void)snprintf(text, size, "index %s is outside 0 to %" PRId64, index, fault->limit - 1);
    else if (fault->limit == 0)
        (void)snprintf(text, size, "index %s is outside '%s', which is empty", index, domain);
    else
        (void)snprintf(text, size, "index %s is outside '%s' (0 to %" PRId64 ")", index, domain,
                       fault->limit - 1);
}

void aeth_set_fault(const aeth_module *module, const int64_t *counts, const aeth_fault *fault)
{
    const aeth_kernel_info *kernel = &module->kernels[fault->kernel];
    const aeth_fault_site *site = &kernel->sites[fault->site];
    aeth_fault_report found = {
        .kernel = kernel, .site = site, .sample = fault->sample, .value = fault->value};
    char detail[256];
    const char *cause = detail;

    switch (site->kind) {
    case AETH_FAULT_SAMPLE_INDEX:
        found.limit = counts[site->subject];
        describe_index(detail, sizeof detail, &found, module->domains[site->subject]);
        break;
    case AETH_FAULT_ARRAY_INDEX:
        found.limit = site->subject;
        describe_index(detail, sizeof detail, &found, NULL);
        break;
    case AETH_FAULT_NEGATIVE_POWER:
        (void)snprintf(detail, sizeof detail, "integer raised to the negative power %" PRId64, fault->value);
        break;
    case AETH_FAULT_HEADROOM:
        (void)snprintf(detail, sizeof detail, HEADROOM_FORMAT, fault->value,
                       module->members[site->subject].name);
        break;
    case AETH_FAULT_DIVISION: cause = "integer division by zero"; break;
    default: cause = "assertion failed"; break;
    }
    aeth_set_error("%s:%d: kernel '%s' stopped at sample %" PRId64 ": %s", site->file, site->line,
                   kernel->name, fault->sample, cause);
    report = found;
}
