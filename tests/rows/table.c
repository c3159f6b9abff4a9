/* usage: test_rows cpu | cuda */
#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workspace.h"

#ifdef WITH_STANDIN
#include "standin.h"
extern const aeth_cuda_services table_cuda_services;
#endif

static const aeth_member_info members[MEMBER_COUNT] = {
    {"narrow", 0, {AETH_I32, 0, {1, 1}}, AETH_FIELD},
    {"unsigned_narrow", 0, {AETH_U32, 0, {1, 1}}, AETH_FIELD},
    {"wide", 0, {AETH_I64, 0, {1, 1}}, AETH_FIELD},
    {"unsigned_wide", 0, {AETH_U64, 0, {1, 1}}, AETH_FIELD},
    {"flag", 0, {AETH_BOOL, 0, {1, 1}}, AETH_FIELD},
    {"position", 0, {AETH_F32, 1, {2, 1}}, AETH_FIELD},
    {"force", 0, {AETH_F64, 0, {1, 1}}, AETH_COMPENSATED},
};

static const aeth_module module = {
    .abi_version = AETH_ABI_VERSION,
    .name = "table",
    .domains = (const char *const[]){"rows"},
    .domain_count = 1,
    .members = members,
    .member_count = MEMBER_COUNT,
    .entries = {(aeth_entry *const[]){nullptr}},
    .indexes =
        (const aeth_index_info[]){
            {"by_narrow", KEY_I32}, {"by_u32", KEY_U32}, {"by_wide", KEY_I64}, {"by_u64", KEY_U64}},
    .index_count = KEY_COUNT,
#ifdef WITH_STANDIN
    .cuda_entries = (aeth_cuda_entry *const[]){nullptr},
    .cuda_services = &table_cuda_services,
#endif
};

void fail_check(const char *file, int line, const char *text)
{
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, aeth_last_error());
    exit(1);
}

/* SplitMix64 */
uint64_t random_bits(void)
{
    static uint64_t state;
    uint64_t bits = state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

void *fetch(const aeth_instance *table, const void *from, size_t bytes)
{
    void *copy = malloc(bytes + 1);
    CHECK(copy);
    if (bytes && table->context->gpu)
        OK(aeth_download_bytes(table->context, copy, from, (int64_t)bytes));
    else if (bytes)
        memcpy(copy, from, bytes);
    return copy;
}

void send(const aeth_instance *table, void *to, const void *from, size_t bytes)
{
    aeth_context *context = table->context;
    if (!context->gpu) {
        memcpy(to, from, bytes);
    } else if (bytes) {
        aeth_block pinned;
        OK(aeth_pool_take(&context->pool, bytes + AETH_CACHE_LINE, "an upload", &pinned));
        memcpy(pinned.data, from, bytes);
        OK(aeth_copy_on_device(context, to, pinned.data, (int64_t)bytes));
        OK(context->gpu->synchronize(context->device));
        aeth_pool_give(&context->pool, pinned);
    }
}

/* Packs the inside of a 5 x 4 x 3 array of pairs. */
static void check_box_copy(aeth_instance *table)
{
    enum { CELLS = 5 * 4 * 3, PACKED = 3 * 2 * 2 * 2 };
    int32_t cells[2 * CELLS];
    for (int k = 0; k < 2 * CELLS; k++)
        cells[k] = k;
    aeth_block block;
    OK(aeth_take_block(table->context, nullptr, CELLS + PACKED, "boxes", &block));
    int32_t *from = block.data, *to = from + 2 * (ptrdiff_t)CELLS;
    send(table, from, cells, sizeof cells);
    OK(SERVE(table, copy_box, (aeth_strided){to, {4, 12, 24, 48}},
             (aeth_strided){from + 26, {4, 20, 80, 240}}, (int64_t[]){3, 2, 2, 2}, 4));
    const int32_t expected[PACKED] = {26, 27, 28, 31, 32, 33, 46,  47,  48,  51,  52,  53,
                                      86, 87, 88, 91, 92, 93, 106, 107, 108, 111, 112, 113};
    int32_t *packed = fetch(table, to, sizeof expected);
    CHECK(memcmp(packed, expected, sizeof expected) == 0);
    free(packed);

    const aeth_strided start = {from, {4}}, end = {to, {4}};
    OK(SERVE(table, swap_box, start, end, (int64_t[]){2, 1, 1, 1}, 4));
    int32_t *all = fetch(table, from, sizeof cells + sizeof expected), *last = all + (to - from);
    CHECK(all[0] == 26 && all[1] == 27 && all[2] == 2 && last[0] == 0 && last[1] == 1 && last[2] == 28);
    free(all);
    aeth_give_block(table->context, nullptr, &block);
}

/* `counts` ends with 0, which is tried too. */
static void check_all(aeth_options options, const int64_t *counts)
{
    aeth_context *context;
    aeth_instance *table;
    OK(aeth_context_create(&options, &context));
    OK(aeth_create(context, &module, &table));
    do {
        check_indexes(table, *counts);
        check_removals(table, *counts);
    } while (*counts++);
    check_negative_keys(table);
    if (context->gpu)
        check_box_copy(table);
    OK(aeth_destroy(table));
    OK(aeth_context_destroy(context));
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
#ifdef WITH_STANDIN
    if (strcmp(argv[1], "cuda") == 0) {
        standin_reset((standin_settings){.schedule = 1});
        check_all((aeth_options){.target = AETH_CUDA}, (int64_t[]){1, 33, 2100, 0});
        standin_reset((standin_settings){.schedule = 2});
        check_all((aeth_options){.target = AETH_CUDA, .unified = true}, (int64_t[]){70, 0});
        CHECK(standin_count.live == 0);
        return 0;
    }
#endif
    CHECK(strcmp(argv[1], "cpu") == 0);
    for (int threads = 1; threads <= 7; threads = 2 * threads + 1)
        check_all((aeth_options){.threads = threads, .exact_threads = true},
                  (int64_t[]){1, 17, 5003, 200, 0});
    return 0;
}
