/* The header of a NumPy .npy file, in format versions 1.0 to 3.0. */
#ifndef GEN_CLI_NPY_HEADER_H
#define GEN_CLI_NPY_HEADER_H

#include "dsl/text.h"

#include <stdint.h>
#include <stdio.h>

enum { NPY_MOST_AXES = 64 };

typedef struct {
    int rank;
    int64_t extent[NPY_MOST_AXES];
} npy_shape;

typedef struct {
    char kind;    /* b, i, u or f */
    size_t size;  /* bytes in an element */
    bool swapped; /* not in this machine's byte order */
    bool fortran_order;
    npy_shape shape;
} npy_header;

/* Leaves `file` at the first element. Returns nullptr, or what is wrong with the file. */
const char *npy_read_header(arena *memory, FILE *file, npy_header *header);

/* Describes elements in C order and in this machine's byte order. */
void npy_write_header(arena *memory, FILE *file, char kind, size_t size, const npy_shape *shape);

/* As Python prints it: "(5,)", "(5, 3)". */
const char *npy_shape_text(arena *memory, const npy_shape *shape);

#endif
