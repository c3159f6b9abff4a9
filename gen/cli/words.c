#include "gen/cli/words.h"

#include <string.h>

string_list split(arena *memory, const char *words, char separator)
{
    string_list items = {};
    do {
        const size_t length = strcspn(words, (char[]){separator, '\0'});
        PUSH(memory, items, arena_string(memory, words, length));
        words += length;
    } while (*words++);
    return items;
}
