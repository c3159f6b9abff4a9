/* What a generated module with an index or a removal carries. */
#define AETH_PORTABLE
#include "services/all.h"

AETH_DEFINE_SERVICES(table_)
