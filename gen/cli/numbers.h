/* Scalars on their way between text or files and a model's types. */
#ifndef GEN_CLI_NUMBERS_H
#define GEN_CLI_NUMBERS_H

#include <aether/module.h>

#include <float.h>
#include <stdio.h>

/* Holds every value of every scalar type exactly. */
typedef long double number;
static_assert(LDBL_MANT_DIG >= 64, "a number must hold any 64-bit integer");

/* What the runtime shows and takes for a type. The functions below need one of these. */
static inline aeth_scalar host_scalar(aeth_scalar type)
{
    return type == AETH_BAND ? AETH_F64 : type;
}

/* As NumPy spells it: b, i, u or f. */
char scalar_kind(aeth_scalar type);

number load_number(aeth_scalar type, const void *from);

/* Returns false if `type` cannot hold the value. `may_round` lets a float type take the nearest finite one.
 */
bool store_number(aeth_scalar type, number value, bool may_round, void *to);

/* Returns false unless all of `word` is a value that `type` can hold. */
bool parse_number(aeth_scalar type, const char *word, void *to);

/* Prints enough digits to read back the same value. */
void print_number(FILE *out, aeth_scalar type, const void *from);

#endif
