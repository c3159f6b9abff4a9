/* Hash tables in an arena, keyed by an id or an address. A kernel that touches a few of a module's
 * declarations pays for just those. */
#ifndef DSL_MAP_H
#define DSL_MAP_H

#include "dsl/arena.h"

#include <stdint.h>

typedef struct {
    arena *memory;
    struct map_bucket *buckets;
    int count, capacity;
} map;

/* A new entry is zeroed. No entry ever moves. */
void *map_entry(map *table, uintptr_t key, size_t size);
void *map_find(const map *table, uintptr_t key); /* nullptr if there is none */
int_list map_ids(const map *table);              /* its keys, in order */

#define ENTRY(type, table, key) ((type *)map_entry(&(table), (uintptr_t)(key), sizeof(type)))
#define FIND(type, table, key) ((type *)map_find(&(table), (uintptr_t)(key)))

#endif
