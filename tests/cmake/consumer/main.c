/* Prints the last value that the kernel computes, its type, and what the library was built for. */
#include "scale.h"

#include <stdio.h>

int main(void)
{
    aeth_context *context = NULL;
    scale_model *model = NULL;
    aeth_view view;
    if (aeth_context_create(NULL, &context) || scale_create(context, &model) ||
        scale_resize_items(model, 11) || scale_fill(model) ||
        scale_open_value(model, AETH_HOST_READ, &view)) {
        fprintf(stderr, "%s\n", aeth_last_error());
        return 1;
    }
    printf("%g %s\n",
           view.type.scalar == AETH_F32 ? AETH_AT(float, view, 10, 0) : AETH_AT(double, view, 10, 0),
           aeth_scalar_name(view.type.scalar));
    for (int isa = 0; isa < AETH_ISA_COUNT; isa++)
        if (scale_module.entries[isa])
            printf("%s ", aeth_isa_name((aeth_isa)isa));
    puts(scale_module.cuda_entries ? "cuda" : "");
    return aeth_close(&view) || scale_destroy(model) || aeth_context_destroy(context);
}
