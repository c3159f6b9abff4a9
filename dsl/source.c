#include "dsl/source.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SHOWN = 50, EXCERPT_MARGIN = 100 };

source_file *source_new(arena *memory, const char *path, const char *bytes, size_t length)
{
    source_file *file = NEW(memory, source_file, 1);
    const char *slash = strrchr(path, '/');
    char *clean = NEW(memory, char, length + 1);
    *file = (source_file){.path = path, .name = slash ? slash + 1 : path, .text = clean};

    PUSH(memory, file->line_starts, 0);
    const bool has_bom = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0;
    for (size_t at = has_bom ? 3 : 0; at < length; at++) {
        if (bytes[at] == '\r' && at + 1 < length && bytes[at + 1] == '\n')
            continue;
        const bool ends_line = bytes[at] == '\r' || bytes[at] == '\n';
        clean[file->length++] = (char)(ends_line ? '\n' : bytes[at]);
        if (ends_line)
            PUSH(memory, file->line_starts, file->length);
    }
    return file;
}

int span_line(span where)
{
    return count_below(where.file->line_starts, where.start + 1);
}

span span_join(span first, span last)
{
    return (span){first.file, first.start, last.end};
}

const char *span_text(arena *memory, span where)
{
    return arena_string(memory, where.file->text + where.start, (size_t)(where.end - where.start));
}

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

/* The line, cut to a window if it is very long, and a marker under the span. */
static void print_excerpt(text *out, span where, int line_start)
{
    const char *source = where.file->text;
    int from = where.start - line_start > EXCERPT_MARGIN ? where.start - EXCERPT_MARGIN : line_start;
    while (from > line_start && !starts_character(source[from]))
        from--;
    int to = where.start;
    while (to < where.file->length && source[to] != '\n' &&
           (to < where.start + EXCERPT_MARGIN || !starts_character(source[to])))
        to++;

    for (int at = from; at < to; at++) {
        const bool is_control = (unsigned char)source[at] < ' ' && source[at] != '\t';
        text_append(out, is_control ? "?" : source + at, 1);
    }
    text_print(out, "\n");
    for (int at = from; at < where.start; at++)
        if (starts_character(source[at]))
            text_append(out, source[at] == '\t' ? "\t" : " ", 1);
    text_print(out, "^");
    for (int at = where.start + 1; at < where.end && at < to; at++)
        if (starts_character(source[at]))
            text_print(out, "~");
    text_print(out, "\n");
}

static const char *render(arena *memory, const char *severity, span where, const char *pattern,
                          va_list values)
{
    text out = text_new(memory);
    int line_start = 0;
    if (where.file) {
        const int line = span_line(where);
        int column = 1;
        line_start = where.file->line_starts.items[line - 1];
        for (int at = line_start; at < where.start; at++)
            column += starts_character(where.file->text[at]);
        text_print(&out, "%s:%d:%d: %s: ", where.file->path, line, column, severity);
    } else {
        text_print(&out, "aethc: %s: ", severity);
    }
    text_vprint(&out, pattern, values);
    text_print(&out, "\n");
    if (where.file)
        print_excerpt(&out, where, line_start);
    return out.data;
}

void error_at_v(diagnostics *diags, span where, const char *pattern, va_list values)
{
    diags->errors++;
    diags->muted = true;
    if (diags->is_silent || diags->shown.count == MAX_SHOWN)
        return;
    const char *message = render(diags->memory, "error", where, pattern, values);
    for (int k = 0; k < diags->shown.count; k++)
        if (strcmp(diags->shown.items[k], message) == 0)
            return;
    diags->muted = false;
    PUSH(diags->memory, diags->shown, message);
    fputs(message, stderr);
    if (diags->shown.count == MAX_SHOWN)
        fputs("aethc: note: further messages are not shown\n", stderr);
}

void error_at(diagnostics *diags, span where, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    error_at_v(diags, where, pattern, values);
    va_end(values);
}

void note_at(diagnostics *diags, span where, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    if (!diags->muted)
        fputs(render(diags->memory, "note", where, pattern, values), stderr);
    va_end(values);
}

bool too_many_errors(const diagnostics *diags)
{
    return diags->shown.count == MAX_SHOWN;
}
