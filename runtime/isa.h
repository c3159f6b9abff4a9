#ifndef AETH_ISA_H
#define AETH_ISA_H

#include <aether.h>

/* The module's kernels for $AETH_ISA, else for the best set that it and this CPU both have. */
aeth_status aeth_pick_entries(const aeth_module *module, aeth_entry *const **entries);

#endif
