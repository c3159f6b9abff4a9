/* Cases that must pass on every target: the CPU, the CUDA stand-in and a real GPU.
 * Each is written once, and each program that links them picks the contexts. */
#ifndef HARNESS_H
#define HARNESS_H

#include "check.h"
#include "lab.h"

enum { COUNT = 333 }; /* several shares, and a tail */

typedef struct {
    aeth_options options;
    aeth_context *context;
    lab_model *lab;          /* COUNT items, gain 2 */
    aeth_instance *instance; /* the same */
} fixture;

typedef struct test_case {
    const char *name;
    void (*run)(const fixture *f);
    enum { PLAIN, SLOW, THREADED } kind;
    struct test_case *next;
} test_case;

void add_case(test_case *added);

#define DEFINE_TEST(name, kind) \
    static void name(const fixture *f); \
    __attribute__((constructor)) static void add_##name(void) \
    { \
        static test_case self = {#name, name, kind, nullptr}; \
        add_case(&self); \
    } \
    static void name(const fixture *f)
#define TEST(name) DEFINE_TEST(name, PLAIN)
#define SLOW_TEST(name) DEFINE_TEST(name, SLOW)         /* its allocations are failed only on the CPU */
#define THREADED_TEST(name) DEFINE_TEST(name, THREADED) /* its allocations are never failed */

void run_case(const test_case *test, aeth_options options);
void run_cases(aeth_options options);
const test_case *case_named(const char *name);

/* For a case that suits only one program, and so is no TEST. */
#define RUN_CASE(function, options) run_case(&(test_case){.name = #function, .run = (function)}, options)

/* Runs each case again for every allocation that it makes, failing that one.
 * The call that fails is repeated, and the case must then pass with no leak. */
void run_cases_with_failures(aeth_options options);

/* An f64 member's test pattern is factor * (10 * sample + component) + offset. */
double pattern(int64_t sample, int component);
void write_pattern(aeth_instance *instance, int member, double factor, double offset);
bool has_pattern(aeth_instance *instance, int member, double factor, double offset);

double element_of(const aeth_view *view, int64_t sample, int component); /* of any type */

/* A CPU reports a fault at once, and a GPU at the next synchronisation. */
aeth_status launch_and_wait(aeth_instance *instance, int kernel);

void write_links(aeth_instance *instance, int32_t link);
void set_link(aeth_instance *instance, int64_t sample, int32_t link);
lab_model *another_lab(const fixture *f);

/* Descriptions of COUNT vec3s. */
aeth_memory as_rows(void *data, aeth_space space);
aeth_memory as_structures(void *data, aeth_space space, size_t structure_bytes);

/* Of host memory at any alignment. */
void put_pattern(aeth_memory memory, double factor, double offset);
bool holds_pattern(aeth_memory memory, double factor, double offset);

#endif
