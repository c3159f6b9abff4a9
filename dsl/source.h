/* Source files, places in them, and the diagnostics that point there. */
#ifndef DSL_SOURCE_H
#define DSL_SOURCE_H

#include "dsl/text.h"

typedef struct {
    const char *path; /* as opened */
    const char *name; /* without folders, for generated code */
    const char *text; /* no BOM, every line end is \n, NUL-terminated */
    int length;
    int_list line_starts;
} source_file;

typedef struct {
    const source_file *file;
    int start, end;
} span;

typedef struct {
    arena *memory;
    int errors;
    bool is_silent;
    string_list shown; /* inlining and unrolling meet one mistake many times */
    bool muted;        /* the last error was not shown, so neither are its notes */
} diagnostics;

source_file *source_new(arena *memory, const char *path, const char *bytes, size_t length);
int span_line(span where);
span span_join(span first, span last);
const char *span_text(arena *memory, span where);

/* With no file in the span, these print only the message. */
PRINTF_LIKE(3) void error_at(diagnostics *diags, span where, const char *pattern, ...);
void error_at_v(diagnostics *diags, span where, const char *pattern, va_list values);
PRINTF_LIKE(3) void note_at(diagnostics *diags, span where, const char *pattern, ...);

/* Further errors would not be shown, so looking for them is wasted. */
bool too_many_errors(const diagnostics *diags);

#endif
