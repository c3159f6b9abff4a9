#include "gen/cli/numbers.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    char kind;
    number least, most; /* of the types that are no floats */
} scalars[] = {
    [AETH_BOOL] = {'b', 0, 1},
    [AETH_I32] = {'i', INT32_MIN, INT32_MAX},
    [AETH_I64] = {'i', INT64_MIN, INT64_MAX},
    [AETH_U32] = {'u', 0, UINT32_MAX},
    [AETH_U64] = {'u', 0, UINT64_MAX},
    [AETH_F32] = {'f', 0, 0},
    [AETH_F64] = {'f', 0, 0},
    [AETH_BAND] = {'f', 0, 0},
};

char scalar_kind(aeth_scalar type)
{
    return scalars[type].kind;
}

number load_number(aeth_scalar type, const void *from)
{
    switch (type) {
    case AETH_BOOL: return *(const uint8_t *)from != 0;
    case AETH_I32: return *(const int32_t *)from;
    case AETH_I64: return *(const int64_t *)from;
    case AETH_U32: return *(const uint32_t *)from;
    case AETH_U64: return *(const uint64_t *)from;
    case AETH_F32: return *(const float *)from;
    default: return *(const double *)from;
    }
}

bool store_number(aeth_scalar type, number value, bool may_round, void *to)
{
    const bool is_float = scalar_kind(type) == 'f';
    if (!is_float && !(value >= scalars[type].least && value <= scalars[type].most))
        return false;
    switch (type) {
    case AETH_BOOL: *(uint8_t *)to = (uint8_t)value; break;
    case AETH_I32: *(int32_t *)to = (int32_t)value; break;
    case AETH_I64: *(int64_t *)to = (int64_t)value; break;
    case AETH_U32: *(uint32_t *)to = (uint32_t)value; break;
    case AETH_U64: *(uint64_t *)to = (uint64_t)value; break;
    case AETH_F32: *(float *)to = (float)value; break;
    default: *(double *)to = (double)value; break;
    }
    const number stored = load_number(type, to);
    return is_float && may_round ? isfinite(stored) || !isfinite(value) : stored == value;
}

bool parse_number(aeth_scalar type, const char *word, void *to)
{
    if (type == AETH_BOOL && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0))
        return store_number(type, *word == 't', false, to);
    /* A float passes through f64, as a literal in the source does. */
    const bool is_float = scalar_kind(type) == 'f';
    char *end = nullptr;
    errno = 0;
    const number value = is_float ? strtod(word, &end) : strtold(word, &end);
    const bool overflowed = errno == ERANGE && (!is_float || isinf(value));
    return end != word && !end[strspn(end, " ")] && !overflowed && store_number(type, value, true, to);
}

void print_number(FILE *out, aeth_scalar type, const void *from)
{
    const number value = load_number(type, from);
    if (scalar_kind(type) != 'f' || !isfinite(value)) {
        fprintf(out, "%.0Lf", isnan(value) ? NAN : value);
        return;
    }
    char digits[40];
    for (int precision = type == AETH_F32 ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        const double back = strtod(digits, nullptr);
        if ((type == AETH_F32 ? (float)back : back) == value)
            break;
    }
    fputs(digits, out);
}
