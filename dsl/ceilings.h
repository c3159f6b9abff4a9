/* Limits that turn a runaway program into a quick diagnostic. docs/language.md lists them. */
#ifndef DSL_CEILINGS_H
#define DSL_CEILINGS_H

enum {
    MAX_SOURCE_BYTES = 4 << 20,  /* all files together */
    MAX_NESTING = 1000,          /* of expressions and blocks; a chain such as a + b + c is flat */
    MAX_TOTAL_NESTING = 2000,    /* through calls, and through constants that use constants */
    MAX_COMPONENTS = 1 << 16,    /* of one vector or matrix */
    MAX_LOCAL_BYTES = 128 << 10, /* of one sample's arrays that have run-time indices */
    MAX_HALO = 1024,
    MAX_GROUP = 1024,
    MAX_OPERATIONS = 1000000, /* of a module, after inlining and splitting vectors */
};

#endif
