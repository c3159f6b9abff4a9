/* Run-time choice of the instruction set. */
#include "isa.h"

#include <stdlib.h>
#include <string.h>

#include "error.h"

const char *aeth_isa_name(aeth_isa isa)
{
    static const char *const names[AETH_ISA_COUNT] = {"portable", "avx2", "avx512", "neon"};
    return (unsigned)isa < AETH_ISA_COUNT ? names[isa] : "unknown";
}

static aeth_isa best_of_this_cpu(void)
{
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return AETH_ISA_PORTABLE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl"))
        return AETH_ISA_AVX2;
    return AETH_ISA_AVX512;
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
    return AETH_ISA_NEON;
#else
    return AETH_ISA_PORTABLE;
#endif
}

static bool can_run(aeth_isa best, aeth_isa isa)
{
    return isa == AETH_ISA_PORTABLE || isa == best || (isa == AETH_ISA_AVX2 && best == AETH_ISA_AVX512);
}

static const char *requested_name(void)
{
    const char *name = getenv("AETH_ISA");
    return name && *name ? name : NULL;
}

aeth_status aeth_wanted_isa(aeth_isa *isa)
{
    REQUIRE(isa);
    const aeth_isa best = best_of_this_cpu();
    const char *name = requested_name();
    if (!name) {
        *isa = best;
        return AETH_OK;
    }
    for (aeth_isa named = 0; named < AETH_ISA_COUNT; named++) {
        if (strcmp(name, aeth_isa_name(named)) != 0)
            continue;
        if (!can_run(best, named))
            return FAIL(AETH_ERROR_UNAVAILABLE, "AETH_ISA is '%s', but this CPU's best is %s", name,
                        aeth_isa_name(best));
        *isa = named;
        return AETH_OK;
    }
    return FAIL(AETH_ERROR_ARGUMENT,
                "AETH_ISA is '%s'; expected portable, avx2 or avx512 on x86-64, neon on AArch64", name);
}

aeth_status aeth_pick_entries(const aeth_module *module, aeth_isa wanted, aeth_entry *const **entries)
{
    const int lowest = requested_name() ? (int)wanted : 0;
    for (int isa = (int)wanted; isa >= lowest; isa--) {
        *entries = module->entries[isa];
        if (*entries)
            return AETH_OK;
    }
    if (module->kernel_count == 0)
        return AETH_OK;
    return FAIL(AETH_ERROR_UNAVAILABLE, "module '%s' was not built for %s, %s", module->name,
                aeth_isa_name(wanted),
                requested_name() ? "which AETH_ISA asks for" : "or anything else that this CPU runs");
}
