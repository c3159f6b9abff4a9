#ifndef AETH_ISA_H
#define AETH_ISA_H

#include <aether.h>

/* The module's kernels for what aeth_wanted_isa() gave, or unless $AETH_ISA names that, the next best. */
aeth_status aeth_pick_entries(const aeth_module *module, aeth_isa wanted, aeth_entry *const **entries);

#endif
