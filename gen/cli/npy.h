/* Moves a member's samples between its structure of arrays and a NumPy file. Failures are reported. */
#ifndef GEN_CLI_NPY_H
#define GEN_CLI_NPY_H

#include "gen/cli/npy_header.h"

#include <aether.h>

typedef struct {
    const char *path;
    const aeth_member_info *member;
    FILE *file; /* the caller closes it, after a failed npy_open too */
    npy_header header;
    int64_t count;
} npy_input;

/* Reads the header, and checks that the file is whole and that its shape and type suit the member.
 * A global's shape has no count axis. */
bool npy_open(arena *memory, const char *path, const aeth_member_info *member, bool is_global,
              npy_input *input);

/* `to` must have input->count samples. */
bool npy_read(const npy_input *input, const aeth_view *to);

bool npy_write(arena *memory, const char *path, const aeth_view *from, bool is_global);

#endif
