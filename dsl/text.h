/* A growing string in an arena. */
#ifndef DSL_TEXT_H
#define DSL_TEXT_H

#include "dsl/arena.h"

#include <stdarg.h>
#include <stdint.h>

#define PRINTF_LIKE(position) [[gnu::format(printf, position, (position) + 1)]]

typedef struct {
    arena *memory;
    char *data; /* always NUL-terminated */
    size_t length, capacity;
} text;

text text_new(arena *memory);
void text_append(text *out, const char *bytes, size_t length);
void text_vprint(text *out, const char *pattern, va_list values);
PRINTF_LIKE(2) void text_print(text *out, const char *pattern, ...);
PRINTF_LIKE(2) char *format(arena *memory, const char *pattern, ...);

uint32_t hash_bytes(const char *bytes, size_t length); /* for tables */

/* Appends a file of at most `limit` bytes. Otherwise returns false and sets errno. */
bool text_read_file(text *out, const char *path, size_t limit);

#endif
