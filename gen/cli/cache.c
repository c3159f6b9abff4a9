#include "gen/cli/cache.h"

#include "gen/cli/fail.h"
#include "gen/cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, MOST_CACHED_BYTES = 256 << 20, HOUR = 3600, DAY = 24 * HOUR };

static const char build_prefix[] = "aethc-";

/* Code from the cache runs as this user, so nobody else may be able to put it there. */
static const char *private_cache(arena *memory)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const char *folder = base && *base == '/' ? format(memory, "%s/aether", base)
                         : home && *home      ? format(memory, "%s/.cache/aether", home)
                                              : nullptr;
    if (!folder)
        return nullptr;
    struct stat status;
    const bool is_usable = !make_folder(memory, folder, 0700) && stat(folder, &status) == 0 &&
                           S_ISDIR(status.st_mode) && access(folder, W_OK) == 0;
    if (is_usable && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    fprintf(stderr, "aethc: warning: building without a cache: %s %s\n", folder,
            is_usable ? "can be written by other users" : "is not a writable folder");
    return nullptr;
}

/* The key is FNV-1a in 128 bits. */
const char *cache_entry(arena *memory, const text *inputs)
{
    const char *cache = private_cache(memory);
    if (!cache)
        return nullptr;
    __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t k = 0; k < inputs->length; k++)
        hash = (hash ^ (unsigned char)inputs->data[k]) * ((__uint128_t)1 << 88 | 0x13b);
    const char *path =
        format(memory, "%s/%016" PRIx64 "%016" PRIx64 ".so", cache, (uint64_t)(hash >> 64), (uint64_t)hash);
    utimensat(AT_FDCWD, path, nullptr, 0);
    return path;
}

const char *make_build_folder(arena *memory, const char *parent)
{
    const char *folder = mkdtemp(format(memory, "%s/%sXXXXXX", parent, build_prefix));
    if (!folder)
        fail("cannot create a folder in %s: %s", parent, strerror(errno));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_build_folder(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

typedef struct {
    const char *path;
    off_t bytes;
    time_t age;
} cached_model;

static int compare_ages(const void *left, const void *right)
{
    const cached_model *a = left, *b = right;
    return (a->age > b->age) - (a->age < b->age);
}

void trim_cache(arena *memory, const char *cache)
{
    DIR *listing = opendir(cache);
    if (!listing)
        return;
    LIST(cached_model) models = {};
    for (const struct dirent *found; (found = readdir(listing));) {
        const char *name = found->d_name, *path = format(memory, "%s/%s", cache, name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        const time_t age = time(nullptr) - status.st_mtime;
        if (strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, ".so") == 0)
            PUSH(memory, models, (cached_model){path, status.st_size, age});
        else if (strncmp(name, build_prefix, strlen(build_prefix)) == 0 && S_ISDIR(status.st_mode) &&
                 age > DAY)
            remove_build_folder(path);
    }
    closedir(listing);
    if (models.count > 0)
        qsort(models.items, (size_t)models.count, sizeof *models.items, compare_ages);

    /* Another run, or its ranks, may be about to load a recent one. */
    off_t bytes = 0;
    for (int k = 0; k < models.count; k++) {
        bytes += models.items[k].bytes;
        if (bytes > MOST_CACHED_BYTES && models.items[k].age > HOUR)
            unlink(models.items[k].path);
    }
}
