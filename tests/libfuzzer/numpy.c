/* Reads any bytes as a NumPy file for members of several kinds. What is accepted must survive being saved. */
#include "target.h"

#include "gen/cli/npy.h"

#include <stdlib.h>
#include <string.h>

enum { FLAT, GRID, GLOBALS };

static const aeth_member_info members[] = {
    {"flag", FLAT, {AETH_BOOL, 0, {1, 1}}, AETH_FIELD},
    {"small", FLAT, {AETH_I32, 0, {1, 1}}, AETH_FIELD},
    {"large", FLAT, {AETH_U64, 0, {1, 1}}, AETH_FIELD},
    {"banded", FLAT, {AETH_BAND, 0, {1, 1}}, AETH_FIELD},
    {"vector", FLAT, {AETH_F32, 1, {3, 1}}, AETH_FIELD},
    {"matrix", FLAT, {AETH_F64, 2, {2, 3}}, AETH_FIELD},
    {"cells", GRID, {AETH_I64, 0, {1, 1}}, AETH_FIELD},
    {"flow", GRID, {AETH_F64, 1, {2, 1}}, AETH_FIELD},
    {"total", GLOBALS, {AETH_F64, 0, {1, 1}}, AETH_FIELD},
};

static const aeth_module module = {
    .domain_count = GLOBALS + 1,
    .members = members,
    .has_globals = true,
    .grids = (const aeth_grid_info[]){[GRID] = {.rank = 3}, [GLOBALS] = {}},
};

/* The caller frees samples->data. */
static bool read_file(arena *memory, const char *path, int member, domain_shape *shape, aeth_memory *samples)
{
    npy_input input;
    const bool ok = npy_open(memory, path, &module, member, &input) &&
                    allocate_samples(&members[member], sample_count(&input.shape), samples) &&
                    npy_read(&input, samples);
    if (input.file)
        fclose(input.file);
    *shape = input.shape;
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena memory = {};
    const char *path = scratch_file("given.npy", data, size), *saved = format(&memory, "%s.saved", path);
    for (int member = 0; member < COUNT_OF(members); member++) {
        domain_shape shape, shape_again;
        aeth_memory samples = {}, again = {};
        if (read_file(&memory, path, member, &shape, &samples) &&
            (!npy_write(&memory, saved, members[member].type, &shape, &samples) ||
             !read_file(&memory, saved, member, &shape_again, &again) ||
             memcmp(shape.extent, shape_again.extent, sizeof shape.extent) != 0 ||
             memcmp(samples.data, again.data, (size_t)samples.count * samples.sample_stride) != 0))
            abort();
        remove(saved);
        free(samples.data);
        free(again.data);
    }
    arena_free(&memory);
    return 0;
}
