/* Removal, on members whose every word tells which row it began in. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "removal.h"

typedef enum { NONE, ALL, FIRST, LAST, RARE, HALF, MOST, FRONT, PATTERN_COUNT } pattern;

static uint8_t make_flag(pattern kind, int64_t sample, int64_t count)
{
    switch (kind) {
    case NONE: return 0;
    case ALL: return 1;
    case FIRST: return sample == 0;
    case LAST: return sample == count - 1;
    case RARE: return random_bits() % 40 == 0;
    case HALF: return (uint8_t)(random_bits() % 2 * 128);
    case MOST: return random_bits() % 40 != 0;
    default: return sample < count * 2 / 3;
    }
}

static uint64_t word_of(int64_t row, int member, int component)
{
    return (uint64_t)((row * MEMBER_COUNT + member) * 2 + component) * 0x9e3779b97f4a7c15U >> 3;
}

/* Row i must hold, or is given, the words of origins[i]. */
static void visit_words(aeth_instance *table, const int64_t *origins, int64_t count, aeth_access access)
{
    for (int member = 0; member < MEMBER_COUNT; member++) {
        aeth_view view;
        OK(aeth_open_lanes(table, member, access, &view));
        const size_t size = aeth_scalar_size(view.scalar);
        for (int64_t i = 0; i < count; i++) {
            for (int c = 0; c < view.components; c++) {
                const uint64_t word = word_of(origins[i], member, c);
                if (access == AETH_HOST_READ)
                    CHECK(memcmp(aeth_element(&view, size, i, c), &word, size) == 0);
                else
                    memcpy(aeth_element(&view, size, i, c), &word, size);
            }
        }
        OK(aeth_close(&view));
    }
}

void check_removals(aeth_instance *table, int64_t count)
{
    enum { MOST_APPENDED = 5 };
    uint8_t *flags = calloc((size_t)count + MOST_APPENDED, 1);
    int64_t *origins = calloc((size_t)count + MOST_APPENDED, sizeof *origins);
    CHECK(flags && origins);
    OK(aeth_reserve(table, 0, count + MOST_APPENDED));
    for (int round = 0; round < 2 * PATTERN_COUNT; round++) {
        const int64_t grown = count + (round % 2 ? MOST_APPENDED : 0), first = round % 2 ? count / 7 : 0;
        aeth_removal removal;
        OK(aeth_resize(table, 0, count));
        OK(aeth_begin_removal(table, 0, count - first, &removal));
        uint8_t *fresh = fetch(table, removal.flags.data, (size_t)(count - first));
        for (int64_t i = 0; i < count; i++) {
            CHECK(i < first || fresh[i - first] == 0);
            flags[i] = i < first ? 0 : make_flag((pattern)(round / 2), i, count);
        }
        free(fresh);
        send(table, removal.flags.data, flags + first, (size_t)(count - first));

        OK(aeth_resize(table, 0, grown));
        for (int64_t i = 0; i < grown; i++)
            origins[i] = i;
        visit_words(table, origins, grown, AETH_HOST_OVERWRITE);
        int64_t kept = -1, expected = 0;
        OK(aeth_remove_rows(table, 0, &removal, first, &kept));
        aeth_end_removal(table->context, &removal);
        for (int64_t i = 0; i < grown; i++)
            if (!flags[i])
                origins[expected++] = i;
        CHECK(first + kept == expected);
        visit_words(table, origins, expected, AETH_HOST_READ);
    }
    free(origins);
    free(flags);
}
