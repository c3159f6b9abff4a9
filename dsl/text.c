#include "dsl/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void reserve(text *out, size_t extra)
{
    if (out->length + extra < out->capacity)
        return;
    out->capacity = 2 * out->length + extra + 32;
    char *moved = arena_alloc(out->memory, out->capacity, 1);
    out->data = out->length ? memcpy(moved, out->data, out->length) : moved;
}

text text_new(arena *memory)
{
    text out = {.memory = memory};
    reserve(&out, 0);
    return out;
}

void text_append(text *out, const char *bytes, size_t length)
{
    reserve(out, length);
    memcpy(out->data + out->length, bytes, length);
    out->length += length;
    out->data[out->length] = '\0';
}

void text_vprint(text *out, const char *pattern, va_list values)
{
    va_list again;
    va_copy(again, values);
    const size_t room = out->capacity - out->length;
    const size_t length = (size_t)vsnprintf(out->data + out->length, room, pattern, values);
    if (length >= room) {
        reserve(out, length);
        vsnprintf(out->data + out->length, length + 1, pattern, again);
    }
    va_end(again);
    out->length += length;
}

void text_print(text *out, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    text_vprint(out, pattern, values);
    va_end(values);
}

char *format(arena *memory, const char *pattern, ...)
{
    text out = text_new(memory);
    va_list values;
    va_start(values, pattern);
    text_vprint(&out, pattern, values);
    va_end(values);
    return out.data;
}

uint32_t hash_bytes(const char *bytes, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t k = 0; k < length; k++)
        hash = (hash ^ (unsigned char)bytes[k]) * 16777619U;
    return hash;
}

bool text_read_file(text *out, const char *path, size_t limit)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char chunk[1 << 14];
    size_t total = 0;
    while (total <= limit && !feof(file) && !ferror(file)) {
        const size_t got = fread(chunk, 1, sizeof chunk, file);
        text_append(out, chunk, got);
        total += got;
    }
    const int failure = ferror(file) ? errno : total > limit ? EFBIG : 0;
    fclose(file);
    errno = failure;
    return !failure;
}
