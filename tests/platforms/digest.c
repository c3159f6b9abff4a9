/* Runs mixed.aeth while the caller rounds upward, and prints the instruction set, then a hash of each member.
 */
#include "mixed.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(aeth_status status)
{
    if (status != AETH_OK) {
        fprintf(stderr, "%s\n", aeth_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print_member(mixed_model *model, int member)
{
    aeth_view view;
    check(aeth_open(mixed_instance(model), member, AETH_HOST_READ, &view));
    const size_t size = aeth_scalar_size(view.scalar);
    uint64_t hash = 0;
    for (int component = 0; component < view.components; component++) {
        const unsigned char *bytes = aeth_element(&view, size, 0, component);
        for (size_t k = 0; k < size * (size_t)view.count; k++)
            hash = (hash ^ hash >> 29 ^ bytes[k]) * 0xbf58476d1ce4e5b9;
    }
    printf("%s %" PRId64 " %016" PRIx64 "\n", mixed_module.members[member].name, view.count, hash);
    check(aeth_close(&view));
}

int main(void)
{
    aeth_isa isa;
    check(aeth_wanted_isa(&isa));
    puts(mixed_module.entries[isa] ? aeth_isa_name(isa) : "not built");

    aeth_context *context;
    mixed_model *model;
    fesetround(FE_UPWARD);
    check(aeth_context_create(&(aeth_options){.threads = 3, .exact_threads = true}, &context));
    check(mixed_create(context, &model));
    check(mixed_resize_points(model, 1003));
    check(mixed_reserve_hits(model, 6000));
    check(mixed_place(model));
    check(mixed_meet(model));
    check(mixed_draw(model));
    for (int member = 0; member < mixed_module.member_count; member++)
        print_member(model, member);
    check(mixed_destroy(model));
    check(aeth_context_destroy(context));
    return fegetround() == FE_UPWARD ? EXIT_SUCCESS : EXIT_FAILURE;
}
