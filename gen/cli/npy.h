/* Moves a member between a NumPy file and memory in C order. Failures are reported. */
#ifndef GEN_CLI_NPY_H
#define GEN_CLI_NPY_H

#include "gen/cli/npy_header.h"
#include "gen/cli/shapes.h"

#include <aether.h>

typedef struct {
    const char *path;
    const aeth_member_info *member;
    FILE *file; /* the caller closes it, after a failed npy_open too */
    npy_header header;
    domain_shape shape;
} npy_input;

/* Reads the header, and checks that the file is whole and that its shape and type suit the member. */
bool npy_open(arena *memory, const char *path, const aeth_module *module, int member, npy_input *input);

/* `to` must have the input's samples. */
bool npy_read(const npy_input *input, const aeth_memory *to);

/* Makes each true bool of `from` 1, as NumPy needs. */
bool npy_write(arena *memory, const char *path, aeth_type type, const domain_shape *domain,
               const aeth_memory *from);

#endif
