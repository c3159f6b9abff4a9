/* Gathers a whole vector of 3 or 4 doubles. From a packed copy that is one load
 * for each lane, and one cache line rather than one for each component. */
#ifndef AETH_DRIVERS_PACKED_H
#define AETH_DRIVERS_PACKED_H

#include "drivers/arrays.h"

typedef struct {
    f64v part[4];
} f64v_slot;

#define AETH_READ_PACKED(w, slot) \
    read_interleaved_64r(parts, packed, samples->at + (i64)(w) * AETH_STEP(64)), \
        (slot).part[0].r[w] = (f64r)parts[0], (slot).part[1].r[w] = (f64r)parts[1], \
        (slot).part[2].r[w] = (f64r)parts[2], (slot).part[3].r[w] = (f64r)parts[3]

AETH_INLINE f64v_slot gather_slot(aeth_array array, AETH_UNUSED const f64 *packed, int width,
                                  const places *samples)
{
    f64v_slot slot;
#if AETH_LANES > 1
    if (packed) {
        u64r parts[4];
        AETH_WAYS_64(AETH_READ_PACKED, slot);
        return slot;
    }
#endif
    slot.part[0] = gather_f64v(array, 0, samples);
    slot.part[1] = gather_f64v(array, 1, samples);
    slot.part[2] = gather_f64v(array, 2, samples);
    slot.part[3] = width == 4 ? gather_f64v(array, 3, samples) : splat_f64v(0);
    return slot;
}

#endif
