/* The operations that report what entered and left viewers' sets, and where their structs keep
 * that. */
#ifndef SL_SET_OPERATIONS_H
#define SL_SET_OPERATIONS_H

#include "codec.h"

enum {
    SL_MOST_SET_LISTS = 2
};

/* Offsets in the result of a column of ids, and of the column that divides it by viewer. */
typedef struct sl_run_offsets {
    size_t firsts, ids;
} sl_run_offsets;

/* One kind of thing in a set, such as objects. */
typedef struct sl_set_list {
    size_t id_bytes;
    sl_run_offsets entered, left;
} sl_set_list;

typedef struct sl_set_operation {
    const sl_operation *operation;
    size_t viewers, forgotten, forgotten_count, whole; /* Offsets in the query. */
    size_t statuses;                                   /* In the result. */
    size_t list_count;
    sl_set_list lists[SL_MOST_SET_LISTS];
} sl_set_operation;

/* NULL if it is not one of them. */
const sl_set_operation *sl_set_operation_find(const sl_operation *operation);

#endif
