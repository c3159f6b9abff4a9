/* Indexes against the C library's sort. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "index.h"

typedef enum {
    ALL_EQUAL,
    FEW,
    DESCENDING,
    BARELY_DENSE,
    BARELY_SPARSE,
    PACKED_CELLS,
    ANY,
    PATTERN_COUNT
} pattern;

typedef struct {
    uint64_t key;
    int64_t sample;
} entry;

static uint64_t make_key(pattern kind, int64_t sample, int64_t count, uint64_t largest)
{
    const uint64_t bits = random_bits(), dense_limit = 8 * (uint64_t)count + 4096;
    switch (kind) {
    case ALL_EQUAL: return largest;
    case FEW: return bits % 5 * 3;
    case DESCENDING: return (uint64_t)(count - sample) / 3;
    case BARELY_DENSE: return sample == count / 2 ? dense_limit - 1 : bits % dense_limit;
    case BARELY_SPARSE: return sample == count / 2 ? dense_limit : bits % 50;
    case PACKED_CELLS: return bits & 0xc0000c0000600003U & largest;
    default: return bits & largest;
    }
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->sample > b->sample) - (a->sample < b->sample);
}

static void write_keys(aeth_instance *table, int member, const entry *entries)
{
    aeth_view view;
    OK(aeth_open(table, member, AETH_HOST_OVERWRITE, &view));
    for (int64_t i = 0; i < view.count; i++) {
        if (aeth_scalar_size(view.scalar) == 4)
            AETH_AT(uint32_t, view, i, 0) = (uint32_t)entries[i].key;
        else
            AETH_AT(uint64_t, view, i, 0) = entries[i].key;
    }
    OK(aeth_close(&view));
}

static void check_groups(const aeth_instance *table, aeth_index index, const entry *sorted, int64_t count)
{
    CHECK(index.groups <= 8 * count + 4096);
    int64_t *starts = fetch(table, index.starts, (size_t)(index.groups + 1) * 8);
    int64_t *order = fetch(table, index.order, (size_t)count * 8);
    uint64_t *keys = index.keys ? fetch(table, index.keys, (size_t)index.groups * 8) : nullptr;
    int64_t at = 0;
    for (int64_t group = 0; group < index.groups; group++) {
        const uint64_t key = keys ? keys[group] : (uint64_t)group;
        CHECK(starts[group] == at);
        CHECK(!keys || (at < count && sorted[at].key == key));
        for (; at < count && sorted[at].key == key; at++)
            CHECK(order[at] == sorted[at].sample);
    }
    CHECK(at == count && starts[index.groups] == count);
    free(keys);
    free(order);
    free(starts);
}

void check_indexes(aeth_instance *table, int64_t count)
{
    const uint64_t largest[KEY_COUNT] = {INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX};
    entry *entries = calloc((size_t)count + 1, sizeof *entries);
    CHECK(entries);
    aeth_index_store store = {};
    OK(aeth_resize(table, 0, count));
    for (int member = 0; member < KEY_COUNT; member++) {
        for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
            for (int64_t i = 0; i < count; i++)
                entries[i] = (entry){make_key(kind, i, count, largest[member]), i};
            write_keys(table, member, entries);
            aeth_index index;
            OK(aeth_build_index(table, member, &store, &index));
            qsort(entries, (size_t)count, sizeof *entries, compare_entries);
            check_groups(table, index, entries, count);
        }
    }
    aeth_drop_index(table->context, &store);
    free(entries);
}

void check_negative_keys(aeth_instance *table)
{
    static const entry entries[300] = {[7].key = 9, [140].key = (uint64_t)-3, [299].key = (uint64_t)-1};
    aeth_index_store store = {};
    aeth_index index;
    OK(aeth_resize(table, 0, 300));
    for (int member = KEY_I32; member <= KEY_I64; member += KEY_I64 - KEY_I32) {
        write_keys(table, member, entries);
        CHECK(aeth_build_index(table, member, &store, &index) == AETH_ERROR_ARGUMENT);
        CHECK(strstr(aeth_last_error(), table->module->indexes[member].name));
        CHECK(strstr(aeth_last_error(), "is -3 at sample 140"));
    }
    aeth_drop_index(table->context, &store);
}
