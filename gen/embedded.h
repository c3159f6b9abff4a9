/* The templates and the runtime's public headers, built into aethc so that it needs no files beside it. */
#ifndef GEN_EMBEDDED_H
#define GEN_EMBEDDED_H

typedef struct {
    const char *name; /* as an #include names it: "lanes/avx2.h", "aether/module.h" */
    const char *text;
} embedded_file;

/* Each list ends with a nullptr name. */
extern const embedded_file embedded_templates[];
extern const embedded_file embedded_headers[];

#endif
