/* A hash table from names, in any encoding, to indices. One filled with zeros is empty. */
#ifndef SL_NAMES_H
#define SL_NAMES_H

#include "report.h"

typedef struct sl_names {
    struct sl_name_entry *entries;
} sl_names;

/* SL_NONE if the name is absent. */
int32_t sl_names_find(const sl_names *names, const char *name);

bool sl_names_set(sl_error *error, sl_names *names, const char *name, int32_t index);

void sl_names_clear(sl_names *names);

#endif
