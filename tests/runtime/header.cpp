// The public header must be valid C++, macros included.
#include <aether.h>

double first_element(aeth_instance *instance)
{
    AETH_SCOPED_VIEW(view);
    return aeth_open(instance, 0, AETH_HOST_READ, &view) == AETH_OK ? AETH_AT(double, view, 0, 0) : 0;
}
