#include "gen/cli/files.h"

#include "gen/cli/fail.h"
#include "gen/cli/interrupts.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path)
{
    return fail("cannot write %s: %s", path, strerror(errno));
}

const char *folder_of(arena *memory, const char *path)
{
    return dirname(format(memory, "%s", path));
}

/* One spelling for all names of a file, which need not exist. */
static const char *canonical_path(arena *memory, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return format(memory, "%s", resolved);
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return *name && realpath(folder_of(memory, path), resolved) ? format(memory, "%s/%s", resolved, name)
                                                                : path;
}

bool is_same_file(arena *memory, const char *one, const char *other)
{
    return strcmp(canonical_path(memory, one), canonical_path(memory, other)) == 0;
}

bool check_not_source(arena *memory, const char *path, string_list sources)
{
    for (int k = 0; k < sources.count; k++)
        if (is_same_file(memory, path, sources.items[k]))
            return fail("will not overwrite %s: it is a source of the model", path);
    return true;
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Our standard output or error if the path names that, as /dev/stdout does; otherwise -1. */
static int own_descriptor(const char *path)
{
    struct stat named, own;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (stat(path, &named) == 0 && fstat(descriptor, &own) == 0 && named.st_dev == own.st_dev &&
            named.st_ino == own.st_ino)
            return descriptor;
    return -1;
}

bool is_stream(const char *path)
{
    struct stat status;
    return own_descriptor(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Opening a redirected output again would truncate it. */
static FILE *open_stream(const char *path)
{
    const int descriptor = own_descriptor(path);
    fflush(stdout);
    if (descriptor < 0)
        return fopen(path, "wb");
    const int copy = dup(descriptor);
    return copy < 0 ? nullptr : fdopen(copy, "wb");
}

static void discard_temporary(const replacement *file)
{
    if (!file->temporary)
        return;
    unlink(file->temporary);
    release_interrupts();
}

bool replacement_begin(arena *memory, const char *path, replacement *file)
{
    *file = (replacement){.name = path, .target = canonical_path(memory, path)};
    if (is_stream(path))
        return (file->stream = open_stream(path)) || cannot_write(path);

    struct stat old;
    const bool exists = stat(file->target, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return fail("cannot write %s: it is a folder", path);
    if (exists ? access(file->target, W_OK) != 0 : errno != ENOENT)
        return cannot_write(path);
    if (path[strlen(path) - 1] == '/')
        return fail("cannot write %s: it names a folder", path);

    char *temporary = format(memory, "%s/.aethc-XXXXXX", folder_of(memory, file->target));
    hold_interrupts();
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        cannot_write(path);
        release_interrupts();
        return false;
    }
    /* Some file systems have no modes, so failure is no reason to stop. */
    fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
    file->temporary = temporary;
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream) {
        cannot_write(path);
        close(descriptor);
        discard_temporary(file);
    }
    return file->stream;
}

bool replacement_commit(replacement *file)
{
    const bool written = !ferror(file->stream);
    if (fclose(file->stream) != 0 || !written ||
        (file->temporary && rename(file->temporary, file->target) != 0)) {
        cannot_write(file->name);
        discard_temporary(file);
        return false;
    }
    if (file->temporary)
        release_interrupts();
    return true;
}

bool replace_file(arena *memory, const char *path, const char *bytes, size_t length)
{
    replacement file;
    if (!replacement_begin(memory, path, &file))
        return false;
    fwrite(bytes, 1, length, file.stream);
    return replacement_commit(&file);
}

bool check_replaceable(arena *memory, const char *path)
{
    if (is_stream(path)) /* opening a pipe early would end it for its reader */
        return access(path, W_OK) == 0 || cannot_write(path);
    replacement file;
    if (!replacement_begin(memory, path, &file))
        return false;
    fclose(file.stream);
    discard_temporary(&file);
    return true;
}

const char *make_folder(arena *memory, const char *path, mode_t mode)
{
    const size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        const char *part = arena_string(memory, path, end);
        if (mkdir(part, mode) != 0 && errno != EEXIST)
            return format(memory, "cannot create the folder %s: %s", part, strerror(errno));
    }
    return nullptr;
}
