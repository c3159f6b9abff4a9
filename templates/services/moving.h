/* The services that move elements: for removals, and for the halos of grids. */
#ifndef AETH_SERVICES_MOVING_H
#define AETH_SERVICES_MOVING_H

#include "services/strips.h"

namespace aeth_services
{

/* The sum runs one element past the flags, to end the list. */
struct listing {
    i64 *list, *found;
    const uint8_t *flags;
    i64 count;

    __device__ i64 term(i64 i) const
    {
        return i == count || !flags[i];
    }

    __device__ void put(i64 i, i64 before) const
    {
        if (term(i))
            list[before] = i;
        if (i == count)
            *found = before;
    }
};

static int list_unflagged(void *stream, i64 *list, const uint8_t *flags, i64 count, i64 *scratch)
{
    return running_sum(stream, listing{list, scratch, flags, count}, count + 1, scratch + 1);
}

AETH_INLINE u64 read_element(const char *from, size_t size)
{
    return size == 8 ? *(const u64 *)from : size == 4 ? *(const u32 *)from : *(const uint8_t *)from;
}

AETH_INLINE void write_element(char *to, size_t size, u64 bits)
{
    if (size == 8)
        *(u64 *)to = bits;
    else if (size == 4)
        *(u32 *)to = (u32)bits;
    else
        *(uint8_t *)to = (uint8_t)bits;
}

AETH_SERVICE gather_elements(char *to, const char *from, const i64 *list, i64 count, size_t size)
{
    AETH_FOR_EACH_ELEMENT(i, count)
    {
        write_element(to + (size_t)i * size, size, read_element(from + (size_t)list[i] * size, size));
    }
}

static int gather(void *stream, void *to, const void *from, const i64 *list, i64 count, size_t size)
{
    return enqueue(stream, count, gather_elements, (char *)to, (const char *)from, list, count, size);
}

struct box_shape {
    i64 extent[4];
};

AETH_SERVICE copy_elements(aeth_strided to, aeth_strided from, box_shape box, i64 count, size_t size,
                           bool both_ways)
{
    AETH_FOR_EACH_ELEMENT(i, count)
    {
        char *target = (char *)to.data, *source = (char *)from.data;
        i64 rest = i;
        for (int axis = 0; axis < 4; axis++) {
            const i64 coordinate = rest % box.extent[axis];
            target += coordinate * to.stride[axis];
            source += coordinate * from.stride[axis];
            rest /= box.extent[axis];
        }
        const u64 bits = read_element(source, size);
        if (both_ways)
            write_element(source, size, read_element(target, size));
        write_element(target, size, bits);
    }
}

template <bool both_ways>
static int copy_box(void *stream, aeth_strided to, aeth_strided from, const i64 extent[4], size_t size)
{
    const i64 count = extent[0] * extent[1] * extent[2] * extent[3];
    return enqueue(stream, count, copy_elements, to, from,
                   box_shape{{extent[0], extent[1], extent[2], extent[3]}}, count, size, both_ways);
}

} /* namespace aeth_services */

#endif
