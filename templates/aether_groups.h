/* Groups of cooperating threads for hand-written kernels, spelled alike in CUDA and OpenMP.
 * docs/groups.md is the manual. */
#ifndef AETH_AETHER_GROUPS_H
#define AETH_AETHER_GROUPS_H

#include "group/group.h"

#endif
