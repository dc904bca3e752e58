/* A hash table from names, in any encoding, to indices. One filled with zeros is empty. */
#ifndef SL_NAMES_H
#define SL_NAMES_H

#include "report.h"

#include <jansson.h>

typedef struct sl_names {
    json_t *table;
} sl_names;

/* SL_NONE if the name is absent. */
static inline int32_t sl_names_find(const sl_names *names, const char *name) {
    const json_t *index = json_object_get(names->table, name);
    return index ? (int32_t)json_integer_value(index) : SL_NONE;
}

static inline bool sl_names_set(sl_error *error, sl_names *names, const char *name, int32_t index) {
    if (!names->table) {
        names->table = json_object();
    }
    return sl_allocated(error,
                        json_object_set_new_nocheck(names->table, name, json_integer(index)) == 0);
}

static inline void sl_names_clear(sl_names *names) {
    json_decref(names->table);
    names->table = NULL;
}

#endif
