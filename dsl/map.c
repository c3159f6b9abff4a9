#include "dsl/map.h"

struct map_bucket {
    uintptr_t key;
    void *entry;
};

static struct map_bucket *bucket_for(const map *table, uintptr_t key)
{
    for (uint64_t hash = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;; hash++) {
        struct map_bucket *bucket = &table->buckets[hash & (uint64_t)(table->capacity - 1)];
        if (!bucket->entry || bucket->key == key)
            return bucket;
    }
}

void *map_find(const map *table, uintptr_t key)
{
    return table->count ? bucket_for(table, key)->entry : nullptr;
}

void *map_entry(map *table, uintptr_t key, size_t size)
{
    if (2 * table->count >= table->capacity) {
        const map old = *table;
        table->capacity = old.capacity ? 2 * old.capacity : 8;
        table->buckets = NEW(table->memory, struct map_bucket, table->capacity);
        for (int k = 0; k < old.capacity; k++)
            if (old.buckets[k].entry)
                *bucket_for(table, old.buckets[k].key) = old.buckets[k];
    }
    struct map_bucket *bucket = bucket_for(table, key);
    if (!bucket->entry) {
        *bucket = (struct map_bucket){key, arena_alloc(table->memory, 1, size)};
        table->count++;
    }
    return bucket->entry;
}

int_list map_ids(const map *table)
{
    int_list ids = {};
    for (int k = 0; k < table->capacity; k++)
        if (table->buckets[k].entry)
            PUSH(table->memory, ids, (int)table->buckets[k].key);
    sort_ints(ids);
    return ids;
}
