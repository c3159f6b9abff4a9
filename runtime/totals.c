/* Delivers compensated planes with the kernels' own arithmetic, and their
 * defences against compiler flags and the caller's rounding mode. */
#define AETH_PORTABLE
#include "two_sum.h"

#include "fp_environment.h"
#include "host_memory.h"

#define DELIVER_ROW(T, element) \
    AETH_OUTLINE void deliver_row_##T(void *totals, const void *values, const void *residuals, \
                                      int64_t count) \
    { \
        for (int64_t i = 0; i < count; i++) \
            ((element *)totals)[i] = \
                deliver_##T##v(((const element *)values)[i], ((const element *)residuals)[i]); \
    }
DELIVER_ROW(f32, float)
DELIVER_ROW(f64, double)

void aeth_host_deliver(const aeth_memory *to, const aeth_memory *from)
{
    const int width = from->components / 2;
    const aeth_fp_environment saved = aeth_fp_enter();
    for (int c = 0; c < width; c++) {
        void *totals = aeth_components(*to, c, c + 1).data;
        const void *values = aeth_components(*from, c, c + 1).data;
        const void *residuals = aeth_components(*from, width + c, width + c + 1).data;
        (to->scalar == AETH_F32 ? deliver_row_f32 : deliver_row_f64)(totals, values, residuals, to->count);
    }
    aeth_fp_leave(saved);
}
