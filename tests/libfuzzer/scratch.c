#include "target.h"

#include "gen/cli/cache.h"

#include <stdio.h>
#include <stdlib.h>

static arena memory;
static const char *folder;

static void remove_scratch(void)
{
    remove_build_folder(folder);
}

const char *scratch_file(const char *name, const uint8_t *data, size_t size)
{
    static char path[4096];
    const char *parent = getenv("TMPDIR");
    if (!folder &&
        (!(folder = make_build_folder(&memory, parent ? parent : "/tmp")) || atexit(remove_scratch) != 0))
        abort();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path); /* truncating makes some file systems flush */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}
