#include "dsl/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 1 << 12, LARGEST_BLOCK = 1 << 18, ALIGNMENT = alignof(max_align_t) };

struct arena_block {
    struct arena_block *older;
    alignas(max_align_t) char bytes[];
};

[[noreturn]] static void out_of_memory(void)
{
    fputs("aethc: error: out of memory\n", stderr);
    exit(1);
}

void *arena_alloc(arena *memory, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        out_of_memory();
    const size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!memory->newest || bytes > memory->size - memory->used) {
        const size_t usual =
            memory->size < LARGEST_BLOCK / 2 ? 2 * memory->size + FIRST_BLOCK : LARGEST_BLOCK;
        const size_t capacity = bytes > usual ? bytes : usual;
        struct arena_block *block = calloc(1, sizeof *block + capacity);
        if (!block)
            out_of_memory();
        block->older = memory->newest;
        *memory = (arena){.newest = block, .size = capacity};
    }
    memory->used += bytes;
    return memory->newest->bytes + memory->used - bytes;
}

void *arena_copy(arena *memory, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(memory, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(arena *memory, const char *start, size_t length)
{
    return memcpy(arena_alloc(memory, length + 1, 1), start, length);
}

void arena_free(arena *memory)
{
    while (memory->newest) {
        struct arena_block *older = memory->newest->older;
        free(memory->newest);
        *memory = (arena){.newest = older};
    }
}

void *arena_grow(arena *memory, void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *moved = arena_alloc(memory, (size_t)*capacity, size);
    return count ? memcpy(moved, items, (size_t)count * size) : moved;
}

static int compare_ints(const void *a, const void *b)
{
    const int x = *(const int *)a, y = *(const int *)b;
    return (x > y) - (x < y);
}

void sort_ints(int_list list)
{
    if (list.count)
        qsort(list.items, (size_t)list.count, sizeof *list.items, compare_ints);
}

int count_below(int_list sorted, int limit)
{
    int low = 0, high = sorted.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (sorted.items[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
