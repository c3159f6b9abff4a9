#include "gen/cli/shapes.h"

#include "gen/cli/fail.h"
#include "gen/cli/numbers.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

bool is_grid(const aeth_module *module, int domain)
{
    return module->grids && module->grids[domain].rank > 0;
}

int axis_count(const aeth_module *module, int domain)
{
    return is_grid(module, domain) ? module->grids[domain].rank : domain < named_domain_count(module);
}

int64_t sample_count(const domain_shape *shape)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        if (ckd_mul(&count, count, shape->extent[axis]))
            return -1;
    return count;
}

const char *shape_text(arena *memory, const domain_shape *shape)
{
    text out = text_new(memory);
    for (int axis = 0; axis < shape->axes; axis++)
        text_print(&out, "%s%" PRId64, axis ? " x " : "", shape->extent[axis]);
    text_print(&out, shape->axes > 1 ? " cells" : " samples");
    return out.data;
}

bool allocate_samples(const aeth_member_info *member, int64_t count, aeth_memory *to)
{
    const aeth_scalar scalar = host_scalar(member->type.scalar);
    const int width = aeth_type_width(member->type);
    const size_t size = aeth_scalar_size(scalar), sample_bytes = size * (size_t)width;
    *to = (aeth_memory){
        calloc((size_t)count + 1, sample_bytes), AETH_HOST, scalar, count, width, sample_bytes, size};
    return to->data ||
           fail("out of memory for a copy of '%s', which has %" PRId64 " samples", member->name, count);
}
