/* Plane views and append counters for hand-written kernels. */
#include <aether/by_hand.h>

#include <inttypes.h>
#include <stdlib.h>

#include "instance.h"

aeth_status aeth_policy_of(const aeth_view *lanes, aeth_scalar scalar, aeth_policy *policy)
{
    REQUIRE(lanes);
    REQUIRE(policy);
    if (!lanes->loan.instance)
        return FAIL(AETH_ERROR_ARGUMENT, "a plane needs an open view from aeth_open_lanes()");
    const aeth_member_info *member = &lanes->loan.instance->module->members[lanes->loan.member];
    if (member->policy == AETH_FIELD)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' is a field, not a plane", member->name);
    if (lanes->loan.of_totals)
        return FAIL(AETH_ERROR_ARGUMENT, "this view has only the totals of '%s': use aeth_open_lanes()",
                    member->name);
    if (member->type.scalar != scalar)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' is a plane of %s, not of %s", member->name,
                    aeth_scalar_name(member->type.scalar), aeth_scalar_name(scalar));
    *policy = member->policy;
    return AETH_OK;
}

/* Kernels only add to `next`. The host works out from it whether any was refused. */
typedef struct aeth_counter_loan {
    aeth_instance *instance;
    int domain;
    aeth_space space;
    aeth_buffer *next;
    int64_t accounted; /* no row below this needs reporting */
    int64_t needed;    /* the capacity, or 0 if no overflow is left to report */
    aeth_view views[]; /* by member; they also keep the domain's size still */
} counter_loan;

static aeth_status rewind_to_count(counter_loan *loan)
{
    TRY(aeth_buffer_release(loan->next, loan->space, READ_WRITE, NULL)); /* kernels may have run */
    TRY(aeth_buffer_acquire(loan->next, AETH_HOST, READ_WRITE));
    *(int64_t *)loan->next->copies[AETH_HOST].array.data = loan->instance->counts[loan->domain];
    loan->accounted = loan->instance->capacities[loan->domain];
    TRY(aeth_buffer_release(loan->next, AETH_HOST, READ_WRITE, NULL));
    return aeth_buffer_acquire(loan->next, loan->space, READ_WRITE);
}

static aeth_status read_next(counter_loan *loan, int64_t *next)
{
    TRY(aeth_buffer_release(loan->next, loan->space, READ_WRITE, NULL));
    TRY(aeth_buffer_acquire(loan->next, AETH_HOST, AETH_USE_READ));
    *next = *(const int64_t *)loan->next->copies[AETH_HOST].array.data;
    if (*next > loan->accounted) {
        loan->accounted = *next;
        loan->needed = *next > loan->needed ? *next : loan->needed;
    }
    return AETH_OK;
}

static aeth_status prepare(counter_loan *loan)
{
    aeth_instance *instance = loan->instance;
    ENTER(instance, false);
    TRY(aeth_prepare_spare_rows(instance, loan->domain, "open a counter"));
    TRY(aeth_collect_faults(instance)); /* while the counts are those that the launch saw */
    const aeth_buffer_spec spec = {.name = "an append counter", .scalar = AETH_U64, .components = 1};
    TRY(aeth_buffer_create(instance->context, &spec, 1, 1, &loan->next));
    TRY(aeth_buffer_acquire(loan->next, loan->space, READ_WRITE));
    return rewind_to_count(loan);
}

static aeth_status open_members(counter_loan *loan)
{
    const aeth_access access = loan->space == AETH_HOST ? AETH_HOST_READ_WRITE : AETH_DEVICE_READ_WRITE;
    FOR_EACH (member, loan->instance, loan->domain)
        TRY(aeth_open_lanes(loan->instance, member, access, &loan->views[member]));
    return AETH_OK;
}

/* Like a view, it closes even on a lost device, but not while the stream is being captured. */
static aeth_status close_loan(counter_loan *loan)
{
    aeth_call call;
    aeth_status status = aeth_begin_call(&call, loan->instance, false);
    if (status != AETH_ERROR_BUSY)
        aeth_buffer_drop(loan->next);
    aeth_end_call(&call);
    if (status == AETH_ERROR_BUSY && loan->next)
        return status;
    FOR_EACH (member, loan->instance, loan->domain)
        status = first_failure(status, aeth_close(&loan->views[member]));
    free(loan);
    return status;
}

aeth_status aeth_open_counter(aeth_instance *instance, int domain, aeth_space space, aeth_counter *counter)
{
    REQUIRE(instance);
    REQUIRE(counter);
    const aeth_module *module = instance->module;
    TRY(aeth_check_index(instance, "domain", domain, module->domain_count));
    bool has_fields = false;
    FOR_EACH (member, instance, domain)
        has_fields = has_fields || module->members[member].policy == AETH_FIELD;
    if (!has_fields)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot open a counter: '%s' has no fields",
                    module->domains[domain]);
    if ((unsigned)space > AETH_DEVICE)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot open a counter: unknown space %d", (int)space);
    if (space == AETH_DEVICE && !instance->context->gpu)
        return FAIL(AETH_ERROR_UNAVAILABLE,
                    "cannot open a counter on the device: the context is for the CPU");

    counter_loan *loan = calloc(1, sizeof *loan + (size_t)module->member_count * sizeof *loan->views);
    if (!loan)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for a counter of '%s'", module->domains[domain]);
    *loan = (counter_loan){.instance = instance, .domain = domain, .space = space};
    aeth_status status = prepare(loan);
    if (status == AETH_OK)
        status = open_members(loan);
    if (status != AETH_OK) {
        (void)close_loan(loan);
        return status;
    }
    *counter = (aeth_counter){loan->next->copies[space].array.data, instance->capacities[domain], loan};
    return AETH_OK;
}

aeth_status aeth_close_counter(aeth_counter *counter)
{
    REQUIRE(counter);
    const aeth_status status = counter->loan ? close_loan(counter->loan) : AETH_OK;
    if (status != AETH_ERROR_BUSY)
        *counter = (aeth_counter){0};
    return status;
}

#define REQUIRE_OPEN(counter) \
    REQUIRE(counter); \
    counter_loan *loan = (counter)->loan; \
    TRY(loan ? AETH_OK : FAIL(AETH_ERROR_ARGUMENT, "%s: the counter is not open", __func__))

aeth_status aeth_counter_field(const aeth_counter *counter, int member, aeth_view *view)
{
    REQUIRE_OPEN(counter);
    REQUIRE(view);
    TRY(aeth_check_member(loan->instance, member));
    const aeth_module *module = loan->instance->module;
    if (module->members[member].domain != loan->domain || module->members[member].policy != AETH_FIELD)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' is not a field of '%s'", module->members[member].name,
                    module->domains[loan->domain]);
    *view = loan->views[member];
    view->count = counter->capacity;
    view->loan.instance = NULL;
    return AETH_OK;
}

aeth_status aeth_raw_count(const aeth_counter *counter, int64_t *count)
{
    REQUIRE_OPEN(counter);
    REQUIRE(count);
    ENTER(loan->instance, false);
    return read_next(loan, count);
}

aeth_status aeth_overflowed(const aeth_counter *counter, bool *overflowed)
{
    REQUIRE_OPEN(counter);
    REQUIRE(overflowed);
    int64_t next;
    TRY(aeth_raw_count(counter, &next));
    *overflowed = loan->needed > 0;
    return AETH_OK;
}

aeth_status aeth_check_overflow(const aeth_counter *counter)
{
    REQUIRE_OPEN(counter);
    int64_t next;
    TRY(aeth_raw_count(counter, &next));
    const int64_t needed = loan->needed;
    if (!needed)
        return AETH_OK;
    loan->needed = 0;
    loan->instance->needed[loan->domain] = needed;
    return FAIL(AETH_ERROR_OVERFLOW,
                "a counter overflowed '%s', which needs a capacity of %" PRId64 " and has %" PRId64,
                loan->instance->module->domains[loan->domain], needed, counter->capacity);
}

aeth_status aeth_reset_counter(const aeth_counter *counter)
{
    REQUIRE_OPEN(counter);
    ENTER(loan->instance, false);
    int64_t next;
    TRY(read_next(loan, &next));
    return rewind_to_count(loan);
}

aeth_status aeth_commit(const aeth_counter *counter, int64_t *count)
{
    REQUIRE_OPEN(counter);
    ENTER(loan->instance, false);
    int64_t next;
    TRY(read_next(loan, &next));
    TRY(aeth_set_count(loan->instance, loan->domain, next < counter->capacity ? next : counter->capacity,
                       true));
    if (count)
        *count = loan->instance->counts[loan->domain];
    return rewind_to_count(loan);
}
