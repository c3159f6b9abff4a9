/* The folder where one user's built models are kept, each as <32 hexadecimal digits>.so. */
#ifndef GEN_CLI_CACHE_H
#define GEN_CLI_CACHE_H

#include "dsl/text.h"

/* The path for a model that depends on exactly `inputs`, which counts as a use of it.
 * nullptr if there is no cache that only this user can write. */
const char *cache_entry(arena *memory, const text *inputs);

/* Removes the least recently used entries of a cache that has grown large, and what killed builds left. */
void trim_cache(arena *memory, const char *cache);

/* Makes a private folder to build in. Returns nullptr after reporting a failure. */
const char *make_build_folder(arena *memory, const char *parent);
void remove_build_folder(const char *folder);

#endif
