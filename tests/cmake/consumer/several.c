/* One source at two precisions, and modules named after system headers. It is C11 and C++17. */
#include "scale.h"
#include "scale32.h"
#include "string.h"
#include "time.h"

#include <stdio.h>
#include <string.h> /* NOLINT(readability-duplicate-include) */
#include <time.h>   /* NOLINT(readability-duplicate-include) */

int main(void)
{
    aeth_context *context = NULL;
    scale_model *wide = NULL;
    scale32_model *narrow = NULL;
    aeth_view doubles, floats;
    if (aeth_context_create(NULL, &context) || scale_create(context, &wide) ||
        scale32_create(context, &narrow) || scale_resize_items(wide, 4) || scale32_resize_items(narrow, 4) ||
        scale_fill(wide) || scale32_fill(narrow) || scale_open_value(wide, AETH_HOST_READ, &doubles) ||
        scale32_open_value(narrow, AETH_HOST_READ, &floats))
        return 1;
    printf("%g %.9g %s %s %g\n", AETH_AT(double, doubles, 3, 0), AETH_AT(float, floats, 1, 0),
           time_module.name, strchr(string_module.name, 'r'), difftime(3, 1));
    return aeth_close(&doubles) || aeth_close(&floats) || scale_destroy(wide) || scale32_destroy(narrow) ||
           aeth_context_destroy(context);
}
