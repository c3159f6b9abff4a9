#include "rig.h"

enum { EXIT_NO_GPU = 77 };

rig open_rig(int threads, int spread)
{
    rig r = {threads, spread, NULL, NULL};
    const aeth_options options = {
        .target = threads == ON_GPU ? AETH_CUDA : AETH_CPU, .threads = threads, .exact_threads = true};
    const aeth_status status = aeth_context_create(&options, &r.context);
    if (status == AETH_ERROR_UNAVAILABLE && threads == ON_GPU) {
        fprintf(stderr, "%s\n", aeth_last_error());
        exit(EXIT_NO_GPU);
    }
    OK(status);
    OK(aeth_create(r.context, &board_module, &r.board));
    OK(aeth_resize(r.board, board_domain_slots, SLOTS * spread));
    return r;
}

void close_rig(rig r)
{
    OK(aeth_destroy(r.board));
    OK(aeth_context_destroy(r.context));
}

void load_terms(const rig *r, aeth_instance *board, const term *terms)
{
    AETH_SCOPED_VIEW(slot);
    AETH_SCOPED_VIEW(value);
    AETH_SCOPED_VIEW(narrow);
    AETH_SCOPED_VIEW(whole);
    OK(aeth_resize(board, board_domain_terms, TERMS));
    OK(aeth_open(board, board_member_slot, AETH_HOST_OVERWRITE, &slot));
    OK(aeth_open(board, board_member_value, AETH_HOST_OVERWRITE, &value));
    OK(aeth_open(board, board_member_narrow, AETH_HOST_OVERWRITE, &narrow));
    OK(aeth_open(board, board_member_whole, AETH_HOST_OVERWRITE, &whole));
    for (int t = 0; t < TERMS; t++) {
        AETH_AT(int64_t, slot, t, 0) = terms[t].slot * r->spread;
        for (int c = 0; c < 3; c++)
            AETH_AT(double, value, t, c) = terms[t].value[c];
        AETH_AT(float, narrow, t, 0) = terms[t].narrow;
        AETH_AT(int32_t, whole, t, 0) = terms[t].whole;
    }
}

void launch_job(const rig *r, const job *work)
{
#if defined(WITH_DEVICE)
    if (r->threads == ON_GPU) {
        CHECK(launch_on_device(work, aeth_context_stream(r->context)) == 0);
        return;
    }
#endif
#pragma omp parallel for num_threads(r->threads)
    for (int64_t i = 0; i < work->count; i++)
        do_item(work, i);
}

void run_by_hand(const rig *r, task kind)
{
    aeth_view views[board_module.member_count];
    for (int member = 0; member < LENGTH(views); member++)
        OK(aeth_open_lanes(r->board, member,
                           r->threads == ON_GPU ? AETH_DEVICE_READ_WRITE : AETH_HOST_READ_WRITE,
                           &views[member]));
    const bool by_slot = kind == SHOW_BINNED || kind == SHOW_CAREFUL;
    job work = {.kind = kind,
                .count = aeth_count(r->board, by_slot ? board_domain_slots : board_domain_terms),
                .slot = views[board_member_slot],
                .value = views[board_member_value],
                .narrow = views[board_member_narrow],
                .whole = views[board_member_whole],
                .previous = views[board_member_previous],
                .shown = views[board_member_shown]};
#define PLANE(T, name) OK(aeth_plane_of_##T(&views[board_member_##name], &work.name))
    PLANE(f64, total);
    PLANE(f64, binned);
    PLANE(f64, single);
    PLANE(f64, least);
    PLANE(f64, nearest);
    PLANE(f64, careful);
    PLANE(f64, plain);
    PLANE(f64, own);
    PLANE(f32, narrow_total);
    PLANE(f32, narrow_binned);
    PLANE(f32, tiny);
    PLANE(i32, greatest);
    PLANE(i64, hits);
    PLANE(bool, negative);
    launch_job(r, &work);
    for (int member = 0; member < LENGTH(views); member++)
        OK(aeth_close(&views[member]));
}

static double element(aeth_view view, int64_t sample, int component)
{
    switch (view.scalar) {
    case AETH_F64: return AETH_AT(double, view, sample, component);
    case AETH_F32: return AETH_AT(float, view, sample, component);
    case AETH_I64: return (double)AETH_AT(int64_t, view, sample, component);
    case AETH_I32: return AETH_AT(int32_t, view, sample, component);
    default: return AETH_AT(uint8_t, view, sample, component);
    }
}

void read_member(const rig *r, int member, int count, int spread, double *values)
{
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(r->board, member, AETH_HOST_READ, &view));
    for (int i = 0; i < count; i++)
        for (int c = 0; c < view.components; c++)
            *values++ = element(view, i * spread, c);
}
