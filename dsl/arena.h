/* Memory that is freed all at once, and growable lists on top of it. */
#ifndef DSL_ARENA_H
#define DSL_ARENA_H

#include <stddef.h>

typedef struct {
    struct arena_block *newest;
    size_t used, size; /* of the newest block */
} arena;

/* Zeroed. Running out of memory ends the process with a message. */
void *arena_alloc(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *items, size_t count, size_t size);
char *arena_string(arena *memory, const char *start, size_t length);
void arena_free(arena *memory);

/* Returns `items`, moved if need be, with room for one more than `count`. */
void *arena_grow(arena *memory, void *items, int count, int *capacity, size_t size);

#define NEW(memory, type, count) ((type *)arena_alloc(memory, (size_t)(count), sizeof(type)))

#define LIST(type) \
    struct { \
        type *items; \
        int count, capacity; \
    }

/* Invalidates pointers into the list. The value must not change the list. */
#define PUSH(memory, list, ...) \
    ((list).items = arena_grow(memory, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef LIST(const char *) string_list;
typedef LIST(int) int_list;

void sort_ints(int_list list);
int count_below(int_list sorted, int limit);

#endif
