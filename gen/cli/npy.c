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

static npy_shape shape_of(aeth_type type, const domain_shape *domain)
{
    npy_shape shape = {};
    for (int axis = domain->axes - 1; axis >= 0; axis--)
        shape.extent[shape.rank++] = domain->extent[axis];
    for (int axis = 0; axis < type.rank; axis++)
        shape.extent[shape.rank++] = type.extent[axis];
    return shape;
}

/* "(count, 3)", "(ny, nx)" */
static const char *wanted_shape_text(arena *memory, aeth_type type, int axes, bool is_grid)
{
    text out = text_new(memory);
    for (int axis = axes - 1; axis >= 0; axis--)
        text_print(&out, ", %s", is_grid ? format(memory, "n%c", "xyz"[axis]) : "count");
    for (int axis = 0; axis < type.rank; axis++)
        text_print(&out, ", %d", type.extent[axis]);
    return format(memory, "(%s%s)", out.length ? out.data + 2 : "", axes + type.rank == 1 ? "," : "");
}

static bool truncated(const npy_input *input)
{
    return fail("cannot read %s: it is truncated; its header promises %" PRId64 " samples", input->path,
                sample_count(&input->shape));
}

/* Found now, a short file cannot make us allocate what its header claims. */
static bool is_whole(const npy_input *input)
{
    const int64_t count = sample_count(&input->shape);
    if (count < 0)
        return fail("cannot read %s: its header promises more samples than 64 bits can count", input->path);
    struct stat status;
    if (fstat(fileno(input->file), &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    const int64_t sample_bytes = (int64_t)input->header.size * aeth_type_width(input->member->type);
    return (status.st_size - ftello(input->file)) / sample_bytes >= count || truncated(input);
}

bool npy_open(arena *memory, const char *path, const aeth_module *module, int member, npy_input *input)
{
    const aeth_member_info *info = &module->members[member];
    *input = (npy_input){.path = path, .member = info, .file = fopen(path, "rb")};
    if (!input->file)
        return fail("cannot read %s: %s", path, strerror(errno));
    const char *problem = npy_read_header(memory, input->file, &input->header);
    if (problem)
        return fail("cannot read %s: %s", path, problem);

    const npy_shape *found = &input->header.shape;
    const int axes = input->shape.axes = axis_count(module, info->domain);
    for (int axis = 0; axis < axes; axis++)
        input->shape.extent[axis] = found->extent[axes - 1 - axis];
    const npy_shape wanted = shape_of(info->type, &input->shape);
    if (found->rank != wanted.rank ||
        memcmp(found->extent, wanted.extent, found->rank * sizeof(int64_t)) != 0)
        return fail("%s has shape %s, but '%s' needs shape %s", path, npy_shape_text(memory, found),
                    info->name, wanted_shape_text(memory, info->type, axes, is_grid(module, info->domain)));
    if (input->header.kind == 'f' && scalar_kind(info->type.scalar) != 'f')
        return fail("%s holds floats, but '%s' is %s; convert it with astype", path, info->name,
                    aeth_scalar_name(info->type.scalar));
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
    element e = {};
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

/* Goes through an array in its file's order, keeping the element's place in C order. */
typedef struct {
    npy_shape shape; /* the fastest axis first, here and below */
    int64_t stride[NPY_MOST_AXES], index[NPY_MOST_AXES];
    int64_t place;
} walk;

static walk start_walk(const npy_header *header)
{
    const int rank = header->shape.rank;
    walk at = {.shape.rank = rank};
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        const int own = header->fortran_order ? axis : rank - 1 - axis;
        at.shape.extent[own] = header->shape.extent[axis];
        at.stride[own] = stride;
        stride *= header->shape.extent[axis];
    }
    return at;
}

static void advance(walk *at)
{
    for (int axis = 0; axis < at->shape.rank; axis++) {
        at->place += at->stride[axis];
        if (++at->index[axis] < at->shape.extent[axis])
            return;
        at->place -= at->stride[axis] * at->index[axis];
        at->index[axis] = 0;
    }
}

static bool read_elements(const npy_input *input, void *to, size_t count)
{
    if (fread(to, input->header.size, count, input->file) == count)
        return true;
    return ferror(input->file) ? fail("cannot read %s: %s", input->path, strerror(errno)) : truncated(input);
}

bool npy_read(const npy_input *input, const aeth_memory *to)
{
    const npy_header *header = &input->header;
    const size_t size = to->component_stride, most = CHUNK_BYTES / header->size;
    size_t left = (size_t)to->count * (size_t)to->components;
    const bool is_same_type =
        header->kind == scalar_kind(to->scalar) && header->size == size && !header->swapped;
    if (left == 0 || (is_same_type && !header->fortran_order))
        return read_elements(input, to->data, left);

    for (walk at = start_walk(header); left > 0;) {
        unsigned char chunk[CHUNK_BYTES];
        const size_t length = left < most ? left : most;
        if (!read_elements(input, chunk, length))
            return false;
        for (size_t k = 0; k < length; k++, left--, advance(&at)) {
            const unsigned char *from = chunk + k * header->size;
            void *slot = (char *)to->data + (size_t)at.place * size;
            if (is_same_type)
                memcpy(slot, from, size);
            else if (!store_number(to->scalar, decode(header, from), header->kind == 'f', slot))
                return fail("%s holds %.*Lg at sample %" PRId64 ", which '%s' cannot hold: it is %s",
                            input->path, header->kind == 'f' ? DBL_DIG : DECIMAL_DIG, decode(header, from),
                            at.place / to->components, input->member->name,
                            aeth_scalar_name(input->member->type.scalar));
        }
    }
    return true;
}

bool npy_write(arena *memory, const char *path, aeth_type type, const domain_shape *domain,
               const aeth_memory *from)
{
    const size_t count = (size_t)from->count * (size_t)from->components;
    uint8_t *bytes = from->data;
    for (size_t k = 0; from->scalar == AETH_BOOL && k < count; k++)
        bytes[k] = bytes[k] != 0;
    const npy_shape shape = shape_of(type, domain);
    replacement file;
    if (!replacement_begin(memory, path, &file))
        return false;
    npy_write_header(memory, file.stream, scalar_kind(from->scalar), from->component_stride, &shape);
    fwrite(bytes, from->component_stride, count, file.stream);
    return replacement_commit(&file);
}
