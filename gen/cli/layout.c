#include "gen/cli/layout.h"

#include "gen/cli/files.h"

#include <limits.h>
#include <stdlib.h>

const char *beside_program(arena *memory, const char *relative)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path) ||
        !realpath(format(memory, "%s/%s", folder_of(memory, path), relative), path))
        return nullptr;
    return format(memory, "%s", path);
}
