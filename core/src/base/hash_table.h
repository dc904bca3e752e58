/* A hash table from 64-bit keys to indices. One filled with zeros is empty. */
#ifndef SL_BASE_HASH_TABLE_H
#define SL_BASE_HASH_TABLE_H

#include <sightline/base.h>

typedef struct sl_hash_table_entry {
    uint64_t key;
    int32_t value; /* SL_NONE in a free entry. */
} sl_hash_table_entry;

typedef struct sl_hash_table {
    sl_hash_table_entry *entries;
    size_t capacity; /* A power of two, or 0. */
    size_t count;
} sl_hash_table;

/* Makes room for that many more keys. False when memory ran out. */
bool sl_hash_table_reserve(sl_hash_table *table, size_t more);

/* SL_NONE if the key is absent. */
int32_t sl_hash_table_get(const sl_hash_table *table, uint64_t key);

/* A new key needs room. A value of SL_NONE removes the key. */
void sl_hash_table_set(sl_hash_table *table, uint64_t key, int32_t value);

static inline size_t sl_hash_table_bytes(const sl_hash_table *table) {
    return table->capacity * sizeof *table->entries;
}

#endif
