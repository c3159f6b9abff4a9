/* Other programs, run without a shell. Failures are reported. */
#ifndef GEN_CLI_COMMAND_H
#define GEN_CLI_COMMAND_H

#include "dsl/text.h"

#include <sys/types.h>

/* The words of the environment's `variable`, such as CC, or else `fallback` alone. */
bool command_from_environment(arena *memory, const char *variable, const char *fallback,
                              string_list *command);

/* Appends `words`, which are separated by single spaces. */
void command_append(arena *memory, string_list *command, const char *words);

/* Appends text that changes when a word does, or a program that a word names. */
void command_fingerprint(arena *memory, string_list command, text *out);

/* Its exit status, or -1 if it has none. */
int command_wait(pid_t child, const char *name);

/* The program's output goes to stderr. `variable` is where the user can name another. */
bool command_run(arena *memory, string_list command, const char *variable);

#endif
