/* A hash table from 64-bit keys to indices. One filled with zeros is empty. */
#ifndef SL_TABLE_H
#define SL_TABLE_H

#include <sightline/base.h>

typedef struct sl_table_entry {
    uint64_t key;
    int32_t value; /* SL_NONE in a free entry. */
} sl_table_entry;

typedef struct sl_table {
    sl_table_entry *entries;
    size_t capacity; /* A power of two, or 0. */
    size_t count;
} sl_table;

/* Makes room for that many more keys. False when memory ran out. */
bool sl_table_reserve(sl_table *table, size_t more);

/* SL_NONE if the key is absent. */
int32_t sl_table_get(const sl_table *table, uint64_t key);

/* A new key needs room. A value of SL_NONE removes the key. */
void sl_table_set(sl_table *table, uint64_t key, int32_t value);

#endif
