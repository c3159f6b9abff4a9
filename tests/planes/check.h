#ifndef PLANES_CHECK_H
#define PLANES_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <aether/module.h>

/* Ends the program unless the condition holds. The rest are printf's arguments. */
#define EXPECT(condition, ...) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: not %s: ", __FILE__, __LINE__, #condition); \
            fprintf(stderr, __VA_ARGS__); \
            fputc('\n', stderr); \
            exit(1); \
        } \
    } while (0)
#define CHECK(condition) EXPECT(condition, "in %s", __func__)

#define LENGTH(array) (int)(sizeof(array) / sizeof *(array))

/* Any NaN equals any other, and the two zeros differ. */
static inline bool same_value(double a, double b)
{
    return a == b ? !__builtin_signbit(a) == !__builtin_signbit(b) : a != a && b != b;
}

#endif
