#include "gen/cli/npy.h"

#include "gen/cli/fail.h"
#include "gen/cli/files.h"
#include "gen/cli/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { CHUNK_BYTES = 1 << 16 };

typedef union {
    unsigned char bytes[sizeof(long double)];
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
    long double extended;
} element;

static npy_shape shape_of(aeth_type type, int64_t count, bool is_global)
{
    if (is_global)
        return (npy_shape){type.rank, {type.extent[0], type.extent[1]}};
    return (npy_shape){1 + type.rank, {count, type.extent[0], type.extent[1]}};
}

static bool truncated(const npy_input *input)
{
    return fail("cannot read %s: it is truncated; its header promises %" PRId64 " samples", input->path,
                input->count);
}

/* Found now, a short file cannot make us allocate what its header claims. */
static bool is_whole(const npy_input *input)
{
    struct stat status;
    if (fstat(fileno(input->file), &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    const int64_t sample_bytes = (int64_t)input->header.size * aeth_type_width(input->member->type);
    return (status.st_size - ftello(input->file)) / sample_bytes >= input->count || truncated(input);
}

bool npy_open(arena *memory, const char *path, const aeth_member_info *member, bool is_global,
              npy_input *input)
{
    *input = (npy_input){.path = path, .member = member, .file = fopen(path, "rb")};
    const char *problem =
        input->file ? npy_read_header(memory, input->file, &input->header) : strerror(errno);
    if (problem)
        return fail("cannot read %s: %s", path, problem);

    const npy_shape *found = &input->header.shape;
    input->count = is_global ? 1 : found->extent[0];
    const npy_shape wanted = shape_of(member->type, input->count, is_global);
    if (found->rank != wanted.rank ||
        memcmp(found->extent, wanted.extent, found->rank * sizeof(int64_t)) != 0) {
        const npy_shape sample = shape_of(member->type, 0, is_global);
        const char *needed = npy_shape_text(memory, &sample);
        return fail("%s has shape %s, but '%s' needs shape %s", path, npy_shape_text(memory, found),
                    member->name, is_global ? needed : format(memory, "(count%s", needed + strlen("(0")));
    }
    const aeth_scalar scalar = member->type.scalar;
    if (input->header.kind == 'f' && scalar_kind(scalar) != 'f')
        return fail("%s holds floats, but '%s' is %s; convert it with astype", path, member->name,
                    aeth_scalar_name(scalar));
    return is_whole(input);
}

static double half_to_double(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static number decode(const npy_header *header, const unsigned char *bytes)
{
    element e = {0};
    for (size_t k = 0; k < header->size; k++)
        e.bytes[k] = bytes[header->swapped ? header->size - 1 - k : k];
    const bool is_float = header->kind == 'f', is_signed = header->kind == 'i';
    switch (header->size) {
    case 1: return header->kind == 'b' ? e.u8 != 0 : is_signed ? e.i8 : e.u8;
    case 2: return is_float ? half_to_double(e.u16) : is_signed ? e.i16 : e.u16;
    case 4: return is_float ? (number)e.f32 : is_signed ? (number)e.i32 : (number)e.u32;
    case 8: return is_float ? (number)e.f64 : is_signed ? (number)e.i64 : (number)e.u64;
    default: return e.extended;
    }
}

/* Constant sizes turn each memcpy into one move. */
static void copy_element(void *to, const void *from, size_t size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        *(uint8_t *)to = *(const uint8_t *)from != 0;
}

/* A place in an array of shape (count, rows, columns). */
typedef struct {
    int64_t sample;
    int row, column;
} position;

static void advance(position *at, aeth_type type, int64_t count, bool fortran_order)
{
    if (fortran_order) {
        if (++at->sample == count)
            *at = (position){0, at->row + 1, at->column};
        if (at->row == type.extent[0])
            *at = (position){0, 0, at->column + 1};
    } else {
        if (++at->column == type.extent[1])
            *at = (position){at->sample, at->row + 1, 0};
        if (at->row == type.extent[0])
            *at = (position){at->sample + 1, 0, 0};
    }
}

static void *locate(const aeth_view *view, size_t size, position at)
{
    return aeth_element(view, size, at.sample, at.row * view->type.extent[1] + at.column);
}

/* How many of the `left` elements to move next. */
static size_t chunk_length(int64_t left, size_t size)
{
    return (size_t)left < CHUNK_BYTES / size ? (size_t)left : CHUNK_BYTES / size;
}

bool npy_read(const npy_input *input, const aeth_view *to)
{
    const npy_header *header = &input->header;
    const aeth_type type = input->member->type;
    const size_t size = aeth_scalar_size(type.scalar);
    const bool is_same_type =
        header->kind == scalar_kind(type.scalar) && header->size == size && !header->swapped;
    position at = {0};
    for (int64_t left = input->count * aeth_type_width(type); left > 0;) {
        unsigned char chunk[CHUNK_BYTES];
        const size_t length = chunk_length(left, header->size);
        if (fread(chunk, header->size, length, input->file) != length)
            return ferror(input->file) ? fail("cannot read %s: %s", input->path, strerror(errno))
                                       : truncated(input);
        for (size_t k = 0; k < length; k++, left--) {
            const unsigned char *from = chunk + k * header->size;
            void *slot = locate(to, size, at);
            if (is_same_type)
                copy_element(slot, from, header->size);
            else if (!store_number(type.scalar, decode(header, from), header->kind == 'f', slot))
                return fail("%s holds %.*Lg at sample %" PRId64 ", which '%s' cannot hold: it is %s",
                            input->path, header->kind == 'f' ? DBL_DIG : DECIMAL_DIG, decode(header, from),
                            at.sample, input->member->name, aeth_scalar_name(type.scalar));
            advance(&at, type, input->count, header->fortran_order);
        }
    }
    return true;
}

bool npy_write(arena *memory, const char *path, const aeth_view *from, bool is_global)
{
    const aeth_type type = from->type;
    const int64_t count = from->count;
    const size_t size = aeth_scalar_size(type.scalar);
    const npy_shape shape = shape_of(type, count, is_global);
    replacement file;
    if (!replacement_begin(memory, path, &file))
        return false;
    npy_write_header(memory, file.stream, scalar_kind(type.scalar), size, &shape);
    position at = {0};
    for (int64_t left = count * aeth_type_width(type); left > 0 && !ferror(file.stream);) {
        unsigned char chunk[CHUNK_BYTES];
        const size_t length = chunk_length(left, size);
        for (size_t k = 0; k < length; k++, left--) {
            copy_element(chunk + k * size, locate(from, size, at), size);
            advance(&at, type, count, false);
        }
        fwrite(chunk, size, length, file.stream);
    }
    return replacement_commit(&file);
}
