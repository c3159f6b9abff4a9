#include "gen/passes/passes.h"
void schedule(arena *memory, ir_kernel *kernel)
{
    (void)memory, (void)kernel;
}
