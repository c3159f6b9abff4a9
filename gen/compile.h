/* The compiler as one call: a source file in, generated text out. Writes no files. */
#ifndef GEN_COMPILE_H
#define GEN_COMPILE_H

#include "dsl/text.h"

typedef enum { REAL_F64, REAL_F32, REAL_BAND } precision;

typedef struct {
    const char *source;       /* path of the main .aeth file */
    string_list include_dirs; /* -I */
    const char *library;      /* the standard library's folder */
    string_list defines;      /* -D, each NAME=VALUE */

    precision real;
    bool contract; /* --fma on */
    bool emit_cuda;
} compile_options;

typedef struct {
    const char *stem;   /* the source's file name without its last extension: outputs are <stem>.h, .c, .cu */
    const char *module; /* the stem as a C identifier: the descriptor is <module>_module */
    text header, c, cuda;
    text report;
    string_list inputs; /* every source file read, as opened */
} compile_result;

/* Prints diagnostics to stderr. Returns false if there were errors. */
bool compile(arena *memory, const compile_options *options, compile_result *result);

#endif
