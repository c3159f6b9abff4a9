/* A module without kernels, on which the tests call the runtime's algorithms directly. */
#ifndef TABLE_H
#define TABLE_H

#include "instance.h"

/* Index k has member k as its key. */
enum { KEY_I32, KEY_U32, KEY_I64, KEY_U64, KEY_COUNT, FLAG = KEY_COUNT, POSITION, FORCE, MEMBER_COUNT };

[[noreturn]] void fail_check(const char *file, int line, const char *text);
#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == AETH_OK)

uint64_t random_bits(void);

/* Between the host and the memory where kernels run. The caller frees what is fetched. */
void *fetch(const aeth_instance *table, const void *from, size_t bytes);
void send(const aeth_instance *table, void *to, const void *from, size_t bytes);

void check_indexes(aeth_instance *table, int64_t count);
void check_negative_keys(aeth_instance *table);
void check_removals(aeth_instance *table, int64_t count);

#endif
