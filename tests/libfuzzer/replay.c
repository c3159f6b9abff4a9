/* Gives a target the named files, where there is no libFuzzer. */
#include "target.h"

#include "dsl/text.h"

int main(int argc, char **argv)
{
    arena memory = {};
    int replayed = 0;
    for (int k = 1; k < argc; k++) {
        text bytes = text_new(&memory);
        replayed += text_read_file(&bytes, argv[k], 1 << 24) &&
                    !LLVMFuzzerTestOneInput((const uint8_t *)bytes.data, bytes.length);
    }
    arena_free(&memory);
    return replayed > 0 && replayed == argc - 1 ? 0 : 1;
}
