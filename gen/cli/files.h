/* Writing files so that a failed or killed run leaves the old ones whole. Failures are reported. */
#ifndef GEN_CLI_FILES_H
#define GEN_CLI_FILES_H

#include "dsl/text.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    FILE *stream;
    const char *name;      /* as the user gave it */
    const char *target;    /* with links followed */
    const char *temporary; /* nullptr for a device or pipe, which is written in place */
} replacement;

/* A device or pipe, such as /dev/null: renaming a file over it would destroy it. */
bool is_stream(const char *path);

bool replacement_begin(arena *memory, const char *path, replacement *file);

/* Closes the stream. Puts the new file in place if every write succeeded, else removes it. */
bool replacement_commit(replacement *file);

bool replace_file(arena *memory, const char *path, const char *bytes, size_t length);

/* Whether replacement_begin would succeed. Changes nothing. */
bool check_replaceable(arena *memory, const char *path);

/* Also makes the folders above it. Returns nullptr, or a message that it leaves to the caller. */
const char *make_folder(arena *memory, const char *path, mode_t mode);

const char *folder_of(arena *memory, const char *path);

/* The file need not exist. */
bool is_same_file(arena *memory, const char *one, const char *other);

/* Fails if writing `path` would destroy one of `sources`. */
bool check_not_source(arena *memory, const char *path, string_list sources);

#endif
