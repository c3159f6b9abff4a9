/* Cases that need a device. They use only CUDA's own interface, so they run
 * on the stand-in and on a real GPU alike. */
#include "sources.h"

#include <cuda_runtime_api.h>

#define CUDA(call) CHECK((call) == cudaSuccess)

enum { ROW_BYTES = COUNT * sizeof(double), BYTES = 3 * ROW_BYTES };

static cudaStream_t stream_of(const fixture *f)
{
    return aeth_context_stream(f->context);
}

static void *allocate(cudaError_t (*allocator)(void **, size_t), size_t bytes)
{
    void *block = nullptr;
    while (allocator(&block, bytes) != cudaSuccess)
        CHECK(failure_was_injected());
    return block;
}

/* Copies in stream order between a device view and pinned rows. */
static void copy_rows(const fixture *f, aeth_view view, void *rows, bool into_view)
{
    const size_t pitch = (size_t)view.component_stride * sizeof(double);
    CHECK((uintptr_t)view.data % 256 == 0 && pitch % 256 == 0 && view.components == 3);
    for (size_t c = 0; c < 3; c++) {
        void *own = (char *)rows + c * ROW_BYTES, *lent = (char *)view.data + c * pitch;
        CUDA(cudaMemcpyAsync(into_view ? lent : own, into_view ? own : lent, ROW_BYTES, cudaMemcpyDefault,
                             stream_of(f)));
    }
}

static void copy_through_view(const fixture *f, int member, aeth_access access, void *rows)
{
    aeth_view view;
    OK(aeth_open(f->instance, member, access, &view));
    copy_rows(f, view, rows, access == AETH_DEVICE_OVERWRITE);
    OK(aeth_close(&view));
}

TEST(device_views_are_in_stream_order)
{
    char *pinned = allocate(cudaMallocHost, 2 * BYTES);
    const aeth_memory rows[] = {as_rows(pinned, AETH_HOST), as_rows(pinned + BYTES, AETH_HOST)};
    const int members[] = {lab_member_x, lab_member_sum};
    for (int m = 0; m < 2; m++) {
        for (int k = 0; k < 2; k++) {
            write_pattern(f->instance, members[m], k + 1, 0);
            copy_through_view(f, members[m], AETH_DEVICE_READ, rows[k].data);
        }
        OK(aeth_synchronize(f->instance));
        CHECK(holds_pattern(rows[0], 1, 0) && holds_pattern(rows[1], 2, 0));
        copy_through_view(f, members[m], AETH_DEVICE_OVERWRITE, rows[0].data);
        CHECK(has_pattern(f->instance, members[m], 1, 0));
    }
    CUDA(cudaFreeHost(pinned));
}

TEST(a_host_writer_waits_for_a_device_reader_that_outlasted_a_host_reader)
{
    const aeth_memory rows = as_rows(allocate(cudaMallocHost, BYTES), AETH_HOST);
    aeth_view x;
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(lab_open_x(f->lab, AETH_DEVICE_READ, &x));
    CHECK(has_pattern(f->instance, lab_member_x, 1, 0));
    copy_rows(f, x, rows.data, false);
    OK(aeth_close(&x));
    write_pattern(f->instance, lab_member_x, 2, 0);
    OK(aeth_synchronize(f->instance));
    CHECK(holds_pattern(rows, 1, 0));
    CUDA(cudaFreeHost(rows.data));
}

TEST(device_views_of_a_plane_deliver_and_seed)
{
    const aeth_memory rows = as_rows(allocate(cudaMallocHost, BYTES), AETH_HOST);
    static const aeth_access accesses[] = {AETH_DEVICE_READ, AETH_DEVICE_READ_WRITE, AETH_DEVICE_OVERWRITE};
    for (int k = 0; k < 3; k++) {
        OK(lab_clear_sum(f->lab));
        for (int term = 0; term < 3; term++) { /* leaves the whole total in the residual lane */
            write_pattern(f->instance, lab_member_x, term == 0 ? k + 1 : 0,
                          term == 0   ? 0
                          : term == 1 ? 0x1p70
                                      : -0x1p70);
            OK(lab_add(f->lab));
        }
        put_pattern(rows, 9, 0);
        copy_through_view(f, lab_member_sum, accesses[k], rows.data);
        OK(aeth_synchronize(f->instance));
        const double factor = accesses[k] == AETH_DEVICE_OVERWRITE ? 9 : k + 1;
        CHECK(holds_pattern(rows, factor, 0) && has_pattern(f->instance, lab_member_sum, factor, 0));
    }
    CUDA(cudaFreeHost(rows.data));
}

typedef struct {
    aeth_memory device, pinned; /* the same layout */
} caller_array;

static caller_array new_caller_array(bool of_structures)
{
    void *device = allocate(cudaMalloc, BYTES), *pinned = allocate(cudaMallocHost, BYTES);
    if (of_structures)
        return (caller_array){as_structures(device, AETH_DEVICE, 24), as_structures(pinned, AETH_HOST, 24)};
    return (caller_array){as_rows(device, AETH_DEVICE), as_rows(pinned, AETH_HOST)};
}

static void send_pattern(const fixture *f, caller_array array, double factor)
{
    put_pattern(array.pinned, factor, 0);
    CUDA(cudaMemcpyAsync(array.device.data, array.pinned.data, BYTES, cudaMemcpyDefault, stream_of(f)));
}

static bool receives_pattern(const fixture *f, caller_array array, double factor, double offset)
{
    CUDA(cudaMemcpyAsync(array.pinned.data, array.device.data, BYTES, cudaMemcpyDefault, stream_of(f)));
    CUDA(cudaStreamSynchronize(stream_of(f)));
    return holds_pattern(array.pinned, factor, offset);
}

static void unbind_and_free(const fixture *f, caller_array array)
{
    OK(aeth_unbind(f->instance, lab_member_x));
    OK(aeth_synchronize(f->instance));
    CUDA(cudaFree(array.device.data));
    CUDA(cudaFreeHost(array.pinned.data));
}

TEST(bound_device_memory_is_current_in_stream_order)
{
    for (int of_structures = 0; of_structures < 2; of_structures++) {
        const caller_array x = new_caller_array(of_structures);
        aeth_memory mislabelled = x.device;
        mislabelled.space = AETH_HOST;
        FAILS(aeth_bind(f->instance, lab_member_x, &mislabelled), AETH_ERROR_ARGUMENT,
              "device, not host, memory");
        OK(aeth_bind(f->instance, lab_member_x, &x.device));
        for (int round = 1; round <= 2; round++) {
            send_pattern(f, x, round);
            CHECK(has_pattern(f->instance, lab_member_x, round, 0));
            OK(lab_advance(f->lab));
            CHECK(receives_pattern(f, x, round, 1));
        }
        aeth_view view;
        OK(lab_divide(f->lab));
        FAILS(lab_open_x(f->lab, AETH_HOST_READ, &view), AETH_ERROR_FAULT, "division by zero");
        send_pattern(f, x, 4);
        CHECK(has_pattern(f->instance, lab_member_x, 4, 0));

        write_pattern(f->instance, lab_member_x, 5, 0);
        CHECK(receives_pattern(f, x, 5, 0));
        OK(lab_open_x(f->lab, AETH_DEVICE_READ, &view));
        CHECK((view.data == x.device.data) == !of_structures);
        OK(aeth_close(&view));
        unbind_and_free(f, x);
        CHECK(has_pattern(f->instance, lab_member_x, 5, 0));
    }
}

TEST(pinned_rows_are_their_own_mirror)
{
    const caller_array x = new_caller_array(false);
    OK(aeth_bind(f->instance, lab_member_x, &x.pinned));
    for (int round = 1; round <= 2; round++) {
        put_pattern(x.pinned, round, 0);
        OK(lab_advance(f->lab));
        OK(aeth_synchronize(f->instance));
        CHECK(holds_pattern(x.pinned, round, 1));
    }
    aeth_view view;
    OK(lab_open_x(f->lab, AETH_HOST_READ, &view));
    CHECK(view.data == x.pinned.data);
    OK(aeth_close(&view));
    FAILS(aeth_begin_graphs(f->instance), AETH_ERROR_BUSY, "'x' is bound to host memory");
    unbind_and_free(f, x);
}

TEST(an_array_is_not_reused_while_a_copy_or_kernel_needs_it)
{
    lab_model *other = another_lab(f);
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(lab_add(f->lab));
    OK(aeth_share(f->instance, lab_member_x, lab_instance(other), lab_member_y)); /* frees x */
    write_pattern(lab_instance(other), lab_member_x, 7, 0);
    CHECK(has_pattern(f->instance, lab_member_sum, 1, 0));
    OK(lab_destroy(other));
}

TEST(the_earliest_fault_comes_out_at_the_next_wait)
{
    aeth_view picked;
    write_links(f->instance, 1);
    set_link(f->instance, 200, 0);
    set_link(f->instance, 3, -1);
    OK(lab_divide(f->lab));
    OK(lab_insist(f->lab));
    FAILS(lab_open_picked(f->lab, AETH_HOST_READ, &picked), AETH_ERROR_FAULT,
          "'divide' stopped at sample 200");
    OK(aeth_synchronize(f->instance));

    OK(lab_insist(f->lab));
    OK(aeth_download(f->instance, lab_member_picked));
    FAILS(lab_open_picked(f->lab, AETH_HOST_READ, &picked), AETH_ERROR_FAULT, "'insist' stopped at sample 3");
    OK(lab_look_up(f->lab));
    FAILS(lab_resize_table(f->lab, 9), AETH_ERROR_FAULT, "'table', which is empty");

    lab_model *other = another_lab(f);
    OK(lab_divide(other));
    FAILS(lab_destroy(other), AETH_ERROR_FAULT, "division by zero");
}

static cudaGraphExec_t capture_step(const fixture *f)
{
    cudaGraph_t graph;
    cudaGraphExec_t step;
    aeth_view view;
    CUDA(cudaStreamBeginCapture(stream_of(f), cudaStreamCaptureModeGlobal));
    OK(lab_advance(f->lab));
    OK(lab_clear_sum(f->lab));
    OK(lab_add(f->lab));
    OK(lab_insist(f->lab));
    FAILS(lab_open_x(f->lab, AETH_HOST_READ, &view), AETH_ERROR_BUSY, "being captured");
    FAILS(aeth_synchronize(f->instance), AETH_ERROR_BUSY, "being captured");
    FAILS(aeth_context_trim(f->context), AETH_ERROR_BUSY, "being captured");
    CUDA(cudaStreamEndCapture(stream_of(f), &graph));
    CUDA(cudaGraphInstantiate(&step, graph, 0));
    CUDA(cudaGraphDestroy(graph));
    return step;
}

TEST(replays_of_a_graph_never_leave_stale_data)
{
    cudaGraph_t empty;
    CUDA(cudaStreamBeginCapture(stream_of(f), cudaStreamCaptureModeGlobal));
    FAILS(lab_advance(f->lab), AETH_ERROR_BUSY, "aeth_begin_graphs");
    CUDA(cudaStreamEndCapture(stream_of(f), &empty));
    CUDA(cudaGraphDestroy(empty));

    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(aeth_begin_graphs(f->instance));
    aeth_view reader;
    OK(lab_open_link(f->lab, AETH_HOST_READ, &reader));
    cudaGraphExec_t step = capture_step(f);
    OK(aeth_close(&reader));
    FAILS(lab_resize_items(f->lab, 5), AETH_ERROR_BUSY, "aeth_end_graphs");
    for (int replays = 0; replays < 3; replays++) {
        CHECK(has_pattern(f->instance, lab_member_x, 1, replays));
        CUDA(cudaGraphLaunch(step, stream_of(f)));
        CHECK(has_pattern(f->instance, lab_member_sum, 1, replays + 1));
    }
    write_pattern(f->instance, lab_member_x, 4, 0);
    set_link(f->instance, 8, -1);
    for (int replays = 0; replays < 2; replays++) {
        CUDA(cudaGraphLaunch(step, stream_of(f)));
        FAILS(aeth_synchronize(f->instance), AETH_ERROR_FAULT, "sample 8");
    }

    write_links(f->instance, 0);
    CUDA(cudaGraphLaunch(step, stream_of(f)));
    OK(aeth_end_graphs(f->instance));
    CHECK(has_pattern(f->instance, lab_member_x, 4, 3));
    CUDA(cudaGraphExecDestroy(step));
    OK(lab_resize_items(f->lab, 5));
}

TEST(a_graph_stages_bound_structures)
{
    const caller_array x = new_caller_array(true);
    OK(aeth_bind(f->instance, lab_member_x, &x.device));
    OK(aeth_begin_graphs(f->instance));
    cudaGraphExec_t step = capture_step(f);
    send_pattern(f, x, 3);
    CUDA(cudaGraphLaunch(step, stream_of(f)));
    CHECK(receives_pattern(f, x, 3, 1));
    CUDA(cudaGraphExecDestroy(step));
    OK(aeth_end_graphs(f->instance));
    unbind_and_free(f, x);
}

TEST(graphs_scatter_and_clear_but_do_not_append)
{
    crowd_model *crowd = new_crowd(f, (sources){.count = 9, .slots = 1, .step = 1});
    cudaGraph_t graph;
    cudaGraphExec_t step;
    OK(aeth_begin_graphs(crowd_instance(crowd)));
    CUDA(cudaStreamBeginCapture(stream_of(f), cudaStreamCaptureModeGlobal));
    OK(crowd_spread(crowd));
    OK(crowd_total(crowd));
    OK(crowd_forget(crowd));
    FAILS(crowd_pick(crowd), AETH_ERROR_BUSY, "cannot capture 'pick'");
    FAILS(crowd_forget_if_copied(crowd), AETH_ERROR_BUSY, "cannot capture");
    CUDA(cudaStreamEndCapture(stream_of(f), &graph));
    CUDA(cudaGraphInstantiate(&step, graph, 0));
    for (int replays = 1; replays <= 2; replays++) {
        CUDA(cudaGraphLaunch(step, stream_of(f)));
        CHECK(peek(crowd, crowd_member_hits, 0) == 9 * replays &&
              peek(crowd, crowd_member_peak, 0) == INT32_MIN);
    }
    CUDA(cudaGraphExecDestroy(step));
    CUDA(cudaGraphDestroy(graph));
    OK(crowd_destroy(crowd));
}

TEST(a_context_borrows_the_callers_stream)
{
    fixture borrower = {.options = f->options};
    borrower.options.stream = stream_of(f);
    OK(aeth_context_create(&borrower.options, &borrower.context));
    CHECK(stream_of(&borrower) == stream_of(f));
    lab_model *lab = another_lab(&borrower);
    FAILS(aeth_share(f->instance, lab_member_x, lab_instance(lab), lab_member_x), AETH_ERROR_ARGUMENT,
          "different contexts");
    OK(lab_advance(lab));
    CHECK(has_pattern(lab_instance(lab), lab_member_x, 0, 1));
    OK(lab_destroy(lab));
    OK(aeth_context_destroy(borrower.context));
    OK(lab_advance(f->lab));
}
