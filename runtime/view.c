/* Views, clears and explicit transfers. */
#include "instance.h"

static aeth_space space_of(aeth_access access)
{
    return access >= AETH_DEVICE_READ ? AETH_DEVICE : AETH_HOST;
}

static int use_of(aeth_access access)
{
    if (access == AETH_HOST_READ || access == AETH_DEVICE_READ)
        return AETH_USE_READ;
    if (access == AETH_HOST_OVERWRITE || access == AETH_DEVICE_OVERWRITE)
        return AETH_USE_WRITE;
    return READ_WRITE;
}

static aeth_status check_usable(const aeth_instance *instance, int member, int use, const char *action)
{
    TRY(aeth_check_member(instance, member));
    TRY(aeth_check_views(instance, member, use, action));
    return use & AETH_USE_WRITE ? aeth_check_alone(instance->buffers[member]) : AETH_OK;
}

/* Reading on the host waits for the GPU, so this is where its faults come out. */
static aeth_status acquire(aeth_instance *instance, int member, aeth_space space, int use)
{
    aeth_buffer *buffer = instance->buffers[member];
    if (instance->context->gpu && space == AETH_HOST && use & AETH_USE_READ) {
        TRY(aeth_start_download(instance, buffer));
        TRY(aeth_poll_faults(instance));
    }
    return aeth_buffer_acquire(buffer, space, use);
}

/* A second buffer shows a plane's totals or a band's doubles, so that reading leaves its cells alone. */
static aeth_status acquire_totals(aeth_instance *instance, int member, aeth_space space, int use)
{
    aeth_buffer *plane = instance->buffers[member];
    if (!plane->totals) {
        aeth_buffer_spec spec = plane->spec;
        spec.components /= AETH_POLICY_WORDS(spec.policy);
        spec.scalar = aeth_shown_scalar(spec.total_scalar);
        spec.identity = 0;
        TRY(aeth_buffer_create(plane->context, &spec, 0, plane->capacity, &plane->totals));
    }
    aeth_buffer *totals = plane->totals;
    totals->count = plane->count;
    TRY(aeth_buffer_allocate(plane, AETH_HOST)); /* now, so that seeding cannot run out of memory */
    TRY(aeth_buffer_allocate(totals, AETH_HOST));
    if (use & AETH_USE_READ && totals->readers == 0) {
        TRY(acquire(instance, member, AETH_HOST, AETH_USE_READ));
        TRY(aeth_buffer_acquire(totals, AETH_HOST, AETH_USE_WRITE));
        TRY(aeth_deliver_totals(instance, member));
        TRY(aeth_buffer_release(totals, AETH_HOST, AETH_USE_WRITE, NULL));
    }
    return aeth_buffer_acquire(totals, space, use);
}

static aeth_status release_totals(aeth_instance *instance, int member, aeth_space space, int use)
{
    aeth_buffer *plane = instance->buffers[member];
    aeth_status status = AETH_OK;
    TRY(aeth_buffer_release(plane->totals, space, use, NULL));
    if (use & AETH_USE_WRITE) {
        TRY(aeth_buffer_acquire(plane->totals, AETH_HOST, AETH_USE_READ));
        TRY(aeth_buffer_acquire(plane, AETH_HOST, AETH_USE_WRITE));
        status = aeth_seed_from_totals(instance, member, use & AETH_USE_READ);
    }
    return first_failure(status, aeth_buffer_release(plane, AETH_HOST, status == AETH_OK ? use : 0, NULL));
}

static void describe_cells(aeth_view *view, const aeth_layout *layout)
{
    const aeth_box shown = layout->shown, reach = layout->shown_with_walls;
    view->count = aeth_cells_in(shown);
    view->sample_stride = layout->axes < 2;
    if (view->count > 0)
        view->data = (char *)view->data +
                     (size_t)aeth_stored_at(&layout->storage, shown.begin) * aeth_scalar_size(view->scalar);
    for (int k = 0; k < 3; k++) {
        view->begin[k] = shown.begin[k];
        view->end[k] = shown.begin[k] + shown.extent[k];
        view->low[k] = reach.begin[k];
        view->high[k] = reach.begin[k] + reach.extent[k];
        view->stride[k] = layout->storage.stride[k];
    }
}

static aeth_status open_view(aeth_instance *instance, int member, aeth_access access, bool as_delivered,
                             aeth_view *view)
{
    REQUIRE(instance);
    REQUIRE(view);
    TRY(aeth_check_member(instance, member));
    const aeth_member_info *info = &instance->module->members[member];
    const aeth_space space = space_of(access);
    const int use = use_of(access);
    if ((unsigned)access > AETH_DEVICE_OVERWRITE)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot open '%s': unknown access %d", info->name, (int)access);
    if (space == AETH_DEVICE && !instance->context->gpu)
        return FAIL(AETH_ERROR_UNAVAILABLE, "cannot open '%s' on the device: the context is for the CPU",
                    info->name);

    const bool of_totals =
        as_delivered && (AETH_POLICY_WORDS(info->policy) > 1 || info->type.scalar == AETH_BAND);
    ENTER(instance, space == AETH_DEVICE && !of_totals);
    TRY(check_usable(instance, member, use, use == AETH_USE_READ ? "open a reader" : "open a writer"));
    aeth_buffer *buffer = instance->buffers[member];
    const aeth_status status = (of_totals ? acquire_totals : acquire)(
        instance, member, space, aeth_sparing_walls(instance, member, use));
    if (status != AETH_OK) {
        (void)aeth_buffer_release(buffer, of_totals ? AETH_HOST : space, 0, NULL);
        return status;
    }

    aeth_buffer *shown = of_totals ? buffer->totals : buffer;
    if (use & AETH_USE_WRITE) {
        buffer->has_writer = true;
        aeth_note_new_walls(buffer);
    } else {
        buffer->readers++;
        shown->readers += of_totals;
    }
    view->data = shown->copies[space].array.data;
    view->type = info->type;
    view->scalar = shown->spec.scalar;
    view->components = shown->spec.components;
    view->component_stride = shown->copies[space].array.pitch;
    view->loan = (__typeof__(view->loan)){instance, member, access, of_totals};
    describe_cells(view, aeth_layout_of(instance, member));
    return AETH_OK;
}

aeth_status aeth_open(aeth_instance *instance, int member, aeth_access access, aeth_view *view)
{
    return open_view(instance, member, access, true, view);
}

aeth_status aeth_open_lanes(aeth_instance *instance, int member, aeth_access access, aeth_view *view)
{
    return open_view(instance, member, access, false, view);
}

aeth_status aeth_close(aeth_view *view)
{
    REQUIRE(view);
    aeth_instance *instance = view->loan.instance;
    if (!instance)
        return AETH_OK;
    const aeth_space space = space_of(view->loan.access);
    const int use = use_of(view->loan.access);
    const bool of_totals = view->loan.of_totals;
    const int member = view->loan.member;

    /* A view closes even on a lost device, or its instance could never be destroyed. */
    aeth_call call __attribute__((cleanup(aeth_end_call)));
    const aeth_status status = aeth_begin_call(&call, instance, space == AETH_DEVICE && !of_totals);
    if (status == AETH_ERROR_BUSY)
        return status;
    aeth_buffer *buffer = instance->buffers[member], *shown = of_totals ? buffer->totals : buffer;
    if (!shown || (use & AETH_USE_WRITE ? !buffer->has_writer : shown->readers == 0))
        return FAIL(AETH_ERROR_ARGUMENT, "this view of '%s' is already closed",
                    instance->module->members[member].name);
    *view = (aeth_view){0};

    if (use & AETH_USE_WRITE) {
        buffer->has_writer = false;
    } else {
        buffer->readers--;
        shown->readers -= of_totals;
    }
    return first_failure(status, of_totals ? release_totals(instance, member, space, use)
                                           : aeth_buffer_release(buffer, space, use, NULL));
}

aeth_status aeth_clear(aeth_instance *instance, int member)
{
    ENTER(instance, true);
    TRY(check_usable(instance, member, AETH_USE_WRITE, "clear"));
    return aeth_buffer_clear(instance->buffers[member], instance->context->space);
}

static aeth_status start_transfer(aeth_instance *instance, int member, aeth_space to)
{
    ENTER(instance, false);
    TRY(check_usable(instance, member, AETH_USE_READ, to == AETH_HOST ? "download" : "upload"));
    aeth_buffer *buffer = instance->buffers[member];

    /* What is exposed on the device is current there, and an early download could not be trusted. */
    if (!instance->context->gpu || aeth_buffer_is_exposed_in(buffer, AETH_DEVICE))
        return AETH_OK;
    return to == AETH_HOST ? aeth_start_download(instance, buffer) : aeth_buffer_fetch(buffer, AETH_DEVICE);
}

aeth_status aeth_upload(aeth_instance *instance, int member)
{
    return start_transfer(instance, member, AETH_DEVICE);
}

aeth_status aeth_download(aeth_instance *instance, int member)
{
    return start_transfer(instance, member, AETH_HOST);
}
