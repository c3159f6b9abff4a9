#include "dsl/load.h"

#include "dsl/ceilings.h"
#include "dsl/parser.h"
#include "dsl/suggest.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    program *unit;
    search_path search;
    map seen; /* by the symbol that spells a file's device and inode */
    size_t bytes;
    int depth;
    bool is_whole, in_library;
} loader;

static void load_file(loader *from, const char *path, span wanted_at);

static void load_import(loader *from, const decl *import)
{
    arena *memory = from->unit->memory;
    const char *name = import->name->text;
    const source_file *importer = import->where.file;
    const int folder_length = name[0] == '/' ? 0 : (int)(importer->name - importer->path);
    const char *path = format(memory, "%.*s%s", folder_length, importer->path, name);
    const string_list folders = from->search.folders;
    const bool was_in_library = from->in_library;
    struct stat status;
    for (int k = 0; stat(path, &status) != 0; k++) {
        if (k == folders.count + (from->search.library != nullptr)) {
            error_at(from->unit->diags, import->where,
                     "cannot find '%s' beside this file, in a -I folder or in the standard library", name);
            from->is_whole = false;
            path = nullptr;
            break;
        }
        from->in_library = k == folders.count;
        path = format(memory, "%s/%s", from->in_library ? from->search.library : folders.items[k], name);
    }
    if (path)
        load_file(from, path, import->where);
    from->in_library = was_in_library;
}

static bool seen_before(loader *from, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    const char *identity =
        format(from->unit->memory, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return ++*ENTRY(int, from->seen, intern(from->unit, identity, strlen(identity))) > 1;
}

static const char *read_source(loader *from, const char *path, text *bytes)
{
    if (from->depth > MAX_NESTING)
        return format(from->unit->memory, "imports are nested more than %d deep", MAX_NESTING);
    if (!text_read_file(bytes, path, MAX_SOURCE_BYTES - from->bytes))
        return errno == EFBIG
                   ? format(from->unit->memory, "the sources exceed %d MiB", MAX_SOURCE_BYTES >> 20)
                   : strerror(errno);
    from->bytes += bytes->length;
    return memchr(bytes->data, 0, bytes->length) ? "it is UTF-16 or binary; save it as UTF-8" : nullptr;
}

static void load_file(loader *from, const char *path, span wanted_at)
{
    program *unit = from->unit;
    if (seen_before(from, path))
        return;
    text bytes = text_new(unit->memory);
    const char *failure = read_source(from, path, &bytes);
    if (failure) {
        error_at(unit->diags, wanted_at, "cannot read '%s': %s", path, failure);
        from->is_whole = false;
        return;
    }
    PUSH(unit->memory, unit->paths, path);

    const decl_list found =
        parse_file(unit, source_new(unit->memory, path, bytes.data, bytes.length), &from->is_whole);
    from->depth++;
    for (int k = 0; k < found.count; k++) {
        found.items[k]->is_from_library = from->in_library;
        if (found.items[k]->kind == DECL_IMPORT)
            load_import(from, found.items[k]);
        else
            PUSH(unit->memory, unit->declarations, found.items[k]);
    }
    from->depth--;
}

static void apply_define(loader *from, const char *define)
{
    program *unit = from->unit;
    const char *line = format(unit->memory, "const %s;", define);
    const decl_list found =
        parse_file(unit, source_new(unit->memory, "<-D>", line, strlen(line)), &from->is_whole);
    if (!from->is_whole)
        return;
    if (found.count != 1 || found.items[0]->written_type) {
        error_at(unit->diags, (span){}, "-D %s: expected NAME=VALUE", define);
        return;
    }

    const decl *replacement = found.items[0];
    suggestion guess = {.wanted = replacement->name->text};
    const char *hint = "";
    decl *match = nullptr;
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *known = unit->declarations.items[k];
        if (known->kind == DECL_CONST && known->name == replacement->name &&
            (!match || match->is_from_library))
            match = known;
        if (known->kind == DECL_CONST)
            suggest(&guess, known->name->text);
        else if (known->kind == DECL_PARAM && known->name == replacement->name)
            hint = "; it is a param, which is set at run time";
    }
    if (match) {
        match->value = replacement->value;
        return;
    }
    if (!hint[0])
        hint = did_you_mean(unit->memory, &guess);
    error_at(unit->diags, (span){}, "-D %s: there is no const '%s'%s", define, guess.wanted, hint);
}

bool load_program(program *unit, const char *path, search_path search, string_list defines)
{
    loader from = {.unit = unit, .search = search, .seen.memory = unit->memory, .is_whole = true};
    load_file(&from, path, (span){});
    for (int k = 0; k < defines.count && from.is_whole; k++)
        apply_define(&from, defines.items[k]);
    return from.is_whole;
}
