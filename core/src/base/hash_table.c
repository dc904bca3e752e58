#include "base/hash_table.h"

#include "golden_ratio.h"

#include <stdlib.h>
#include <string.h>

/* Clients choose the keys. Mixing in the table's address keeps them from choosing collisions. */
static size_t first_place_of(const sl_hash_table *table, uint64_t key) {
    key = (key ^ (uintptr_t)table->entries) * SL_GOLDEN_RATIO;
    key = (key ^ key >> 32) * SL_GOLDEN_RATIO;
    return (key >> 32) & (table->capacity - 1);
}

static size_t place_of(const sl_hash_table *table, uint64_t key) {
    size_t place = first_place_of(table, key);
    while (table->entries[place].value != SL_NONE && table->entries[place].key != key) {
        place = (place + 1) & (table->capacity - 1);
    }
    return place;
}

bool sl_hash_table_reserve(sl_hash_table *table, size_t more) {
    if (2 * (table->count + more) <= table->capacity) {
        return true;
    }
    sl_hash_table grown = {.capacity = 8, .count = table->count};
    while (grown.capacity < 2 * (table->count + more)) {
        grown.capacity *= 2;
    }
    grown.entries = malloc(grown.capacity * sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    memset(grown.entries, 0xFF, grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].value != SL_NONE) {
            grown.entries[place_of(&grown, table->entries[i].key)] = table->entries[i];
        }
    }
    free(table->entries);
    *table = grown;
    return true;
}

int32_t sl_hash_table_get(const sl_hash_table *table, uint64_t key) {
    return table->count > 0 ? table->entries[place_of(table, key)].value : SL_NONE;
}

void sl_hash_table_set(sl_hash_table *table, uint64_t key, int32_t value) {
    size_t mask = table->capacity - 1;
    size_t hole = place_of(table, key);
    table->count += (size_t)(value != SL_NONE) - (table->entries[hole].value != SL_NONE);
    table->entries[hole] = (sl_hash_table_entry){key, value};
    /* Entries that had to pass the removed one move back, so that no search stops short. */
    for (size_t next = (hole + 1) & mask; value == SL_NONE && table->entries[next].value != SL_NONE;
         next = (next + 1) & mask) {
        if (((next - first_place_of(table, table->entries[next].key)) & mask) >=
            ((next - hole) & mask)) {
            table->entries[hole] = table->entries[next];
            table->entries[next].value = SL_NONE;
            hole = next;
        }
    }
}
