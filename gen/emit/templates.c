/* Copies templates into generated sources, so that those stand alone. */
#include "gen/embedded.h"
#include "gen/emit/emit.h"

#include <assert.h>
#include <string.h>

void print_template(text *out, string_list *printed, const char *name)
{
    static const char directive[] = "#include \"";
    for (int k = 0; k < printed->count; k++)
        if (strcmp(printed->items[k], name) == 0)
            return;
    PUSH(out->memory, *printed, name);

    const embedded_file *file = embedded_templates;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    assert(file->name);
    for (const char *line = file->text; *line;) {
        const size_t length = strcspn(line, "\r\n"); /* a CRLF checkout generates the same sources */
        if (strncmp(line, directive, strlen(directive)) == 0) {
            const char *included = line + strlen(directive);
            print_template(out, printed, arena_string(out->memory, included, strcspn(included, "\"")));
        } else if (length > 0 || out->data[out->length - 2] != '\n') {
            text_append(out, line, length);
            text_append(out, "\n", 1);
        }
        line += length + strspn(line + length, "\r");
        line += *line == '\n';
    }
    text_print(out, "\n");
}
