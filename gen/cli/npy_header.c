#include "gen/cli/npy_header.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, LONGEST_HEADER = 1 << 20, DATA_ALIGNMENT = 64 };

static const char magic[] = "\x93NUMPY";
static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
static const char malformed[] = "its header is malformed";

/* The header is a Python dictionary literal. Each take_ function moves `*at` past what it accepts. */
static bool take_word(const char **at, const char *word)
{
    *at += strspn(*at, " \t\r\n");
    const bool found = strncmp(*at, word, strlen(word)) == 0;
    if (found)
        *at += strlen(word);
    return found;
}

static const char *take_string(arena *memory, const char **at)
{
    if (!take_word(at, "'") && !take_word(at, "\""))
        return nullptr;
    const char *start = *at;
    const char *end = strchr(start, start[-1]);
    if (!end)
        return nullptr;
    *at = end + 1;
    return arena_string(memory, start, (size_t)(end - start));
}

static bool take_shape(const char **at, npy_shape *shape)
{
    if (!take_word(at, "("))
        return false;
    for (shape->rank = 0; !take_word(at, ")");) {
        if (!isdigit((unsigned char)**at) || shape->rank == NPY_MOST_AXES)
            return false;
        char *end = nullptr;
        errno = 0;
        shape->extent[shape->rank++] = strtoimax(*at, &end, 10);
        *at = end + (*end == 'L'); /* as Python 2 wrote it */
        if (errno || (!take_word(at, ",") && **at != ')'))
            return false;
    }
    return true;
}

static bool is_readable_type(char kind, size_t size)
{
    const bool is_wide = size == 2 || size == 4 || size == 8;
    if (kind == 'f')
        return is_wide || size == sizeof(long double);
    return kind == 'b' ? size == 1 : (kind == 'i' || kind == 'u') && (is_wide || size == 1);
}

static const char *take_type(arena *memory, const char **at, npy_header *header)
{
    if (take_word(at, "["))
        return "it holds a structured array; save each field as a file of its own";
    const char *name = take_string(memory, at);
    if (!name || strlen(name) < 2)
        return malformed;
    const char *code = name + (strchr("<>|=", *name) != nullptr);
    char *end = nullptr;
    header->swapped = (*name == '<' || *name == '>') && *name != native_order;
    header->kind = *code;
    header->size = strtoul(code + 1, &end, 10);
    if (*end || !is_readable_type(header->kind, header->size))
        return format(memory, "its dtype '%.20s' is not a bool, integer or real floating-point type", name);
    return nullptr;
}

static const char *parse_dictionary(arena *memory, const char *at, npy_header *header)
{
    bool has_type = false, has_order = false, has_shape = false;
    if (!take_word(&at, "{"))
        return malformed;
    while (!take_word(&at, "}")) {
        const char *key = take_string(memory, &at);
        bool ok = key && take_word(&at, ":");
        if (ok && strcmp(key, "descr") == 0) {
            const char *problem = take_type(memory, &at, header);
            if (problem)
                return problem;
            has_type = true;
        } else if (ok && strcmp(key, "fortran_order") == 0) {
            header->fortran_order = take_word(&at, "True");
            ok = has_order = header->fortran_order || take_word(&at, "False");
        } else {
            ok = has_shape = ok && strcmp(key, "shape") == 0 && take_shape(&at, &header->shape);
        }
        if (!ok || (!take_word(&at, ",") && *at != '}'))
            return malformed;
    }
    return has_type && has_order && has_shape ? nullptr : malformed;
}

static const char *short_header(FILE *file)
{
    return ferror(file) ? strerror(errno) : "it is truncated inside its header";
}

const char *npy_read_header(arena *memory, FILE *file, npy_header *header)
{
    unsigned char start[MAGIC_BYTES + 2] = {};
    const size_t got = fread(start, 1, sizeof start, file);
    if (got == 0 && !ferror(file))
        return "it is empty";
    if (memcmp(start, "PK", 2) == 0)
        return "it is a zip archive (.npz), not a .npy file; write each array with numpy.save";
    if (memcmp(start, magic, got < MAGIC_BYTES ? got : MAGIC_BYTES) != 0)
        return "it is not a NumPy .npy file";
    if (got < sizeof start)
        return short_header(file);
    const int major = start[MAGIC_BYTES], minor = start[MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return format(memory, "its format version %d.%d is unknown", major, minor);

    unsigned char digits[4] = {};
    if (fread(digits, major == 1 ? 2 : 4, 1, file) != 1)
        return short_header(file);
    const size_t length = digits[0] | digits[1] << 8 | digits[2] << 16 | (size_t)digits[3] << 24;
    if (length > LONGEST_HEADER)
        return malformed;
    char *dictionary = NEW(memory, char, length + 1);
    if (fread(dictionary, 1, length, file) != length)
        return short_header(file);
    return parse_dictionary(memory, dictionary, header);
}

const char *npy_shape_text(arena *memory, const npy_shape *shape)
{
    text out = text_new(memory);
    for (int axis = 0; axis < shape->rank; axis++)
        text_print(&out, "%s%" PRId64, axis ? ", " : "", shape->extent[axis]);
    return format(memory, "(%s%s)", out.data, shape->rank == 1 ? "," : "");
}

void npy_write_header(arena *memory, FILE *file, char kind, size_t size, const npy_shape *shape)
{
    const char *dictionary =
        format(memory, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
               size == 1 ? '|' : native_order, kind, size, npy_shape_text(memory, shape));
    const int prefix = MAGIC_BYTES + 4;
    const int length = ((prefix + (int)strlen(dictionary)) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - prefix;
    fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1, dictionary);
}
