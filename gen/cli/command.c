#include "gen/cli/command.h"

#include "gen/cli/fail.h"
#include "gen/cli/words.h"

#include <errno.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

extern char **environ;

bool command_from_environment(arena *memory, const char *variable, const char *fallback, string_list *command)
{
    const char *value = getenv(variable);
    wordexp_t words;
    if (wordexp(value ? value : "", &words, WRDE_NOCMD) != 0)
        return fail("$%s must be a program and its flags, without shell commands: %s", variable, value);
    for (size_t k = 0; k < words.we_wordc; k++)
        PUSH(memory, *command, format(memory, "%s", words.we_wordv[k]));
    wordfree(&words);
    if (command->count == 0)
        PUSH(memory, *command, fallback);
    return true;
}

void command_append(arena *memory, string_list *command, const char *words)
{
    const string_list items = split(memory, words, ' ');
    for (int k = 0; k < items.count; k++)
        if (*items.items[k])
            PUSH(memory, *command, items.items[k]);
}

static bool find_program(arena *memory, const char *name, struct stat *status)
{
    const char *path = getenv("PATH");
    if (strchr(name, '/') || !path)
        return stat(name, status) == 0 && S_ISREG(status->st_mode);
    const string_list folders = split(memory, path, ':');
    for (int k = 0; k < folders.count; k++) {
        const char *candidate = format(memory, "%s/%s", *folders.items[k] ? folders.items[k] : ".", name);
        if (access(candidate, X_OK) == 0 && stat(candidate, status) == 0 && S_ISREG(status->st_mode))
            return true;
    }
    return false;
}

/* Every word is looked up, since the compiler may follow a launcher: "ccache gcc". */
void command_fingerprint(arena *memory, string_list command, text *out)
{
    for (int k = 0; k < command.count; k++) {
        const char *word = command.items[k];
        struct stat status;
        struct utsname machine;
        text_append(out, word, strlen(word) + 1);
        if (*word != '-' && find_program(memory, word, &status))
            text_print(out, "%ju %jd %jd.%ld\n", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                       (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        /* -march=native differs between the machines that share a home folder. */
        if (strstr(word, "=native") && uname(&machine) == 0)
            text_print(out, "%s\n", machine.nodename);
    }
}

int command_wait(pid_t child, const char *name)
{
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for '%s': %s", name, strerror(errno));
    else if (WIFSIGNALED(status))
        fail("'%s' was stopped by signal %d", name, WTERMSIG(status));
    else
        return WEXITSTATUS(status);
    return -1;
}

bool command_run(arena *memory, string_list command, const char *variable)
{
    char **words = NEW(memory, char *, command.count + 1);
    memcpy(words, command.items, (size_t)command.count * sizeof *words);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &actions, nullptr, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return fail("cannot run '%s': %s; set $%s to the compiler to use", words[0], strerror(error),
                    variable);

    const int status = command_wait(child, words[0]);
    if (status > 0)
        fail("'%s' ($%s) failed on the generated code, with status %d", words[0], variable, status);
    return status == 0;
}
