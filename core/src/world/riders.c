#include "world/riders.h"

#include "array.h"
#include "base/hash_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    USED_RIDERS_KEPT = 256
};

typedef struct entry {
    sl_rider rider;
    uint64_t number; /* Of the riders that were put before it. */
} entry;

struct sl_riders {
    pthread_mutex_t lock;
    SL_ARRAY(entry) entries;
    sl_hash_table by_feet;
    uint64_t total;
    size_t next_pruning; /* At this count of entries. */
};

sl_riders *sl_riders_create(void) {
    sl_riders *riders = calloc(1, sizeof *riders);
    if (riders) {
        pthread_mutex_init(&riders->lock, NULL);
    }
    return riders;
}

void sl_riders_destroy(sl_riders *riders) {
    if (riders) {
        pthread_mutex_destroy(&riders->lock);
        free(riders->entries.items);
        free(riders->by_feet.entries);
        free(riders);
    }
}

size_t sl_riders_bytes(sl_riders *riders) {
    if (!riders) {
        return 0;
    }
    pthread_mutex_lock(&riders->lock);
    size_t bytes =
        sizeof *riders + SL_ARRAY_BYTES(riders->entries) + sl_hash_table_bytes(&riders->by_feet);
    pthread_mutex_unlock(&riders->lock);
    return bytes;
}

static uint64_t key_of(const float feet[3]) {
    uint32_t words[3];
    memcpy(words, (const float[]){feet[0] + 0.0F, feet[1] + 0.0F, feet[2] + 0.0F}, sizeof words);
    return ((uint64_t)words[0] << 32 | words[1]) ^ words[2] * 0x9E3779B97F4A7C15U;
}

bool sl_riders_find(sl_riders *riders, const float feet[3], sl_rider *found) {
    pthread_mutex_lock(&riders->lock);
    int32_t index = sl_hash_table_get(&riders->by_feet, key_of(feet));
    if (index != SL_NONE) {
        *found = riders->entries.items[index].rider;
    }
    pthread_mutex_unlock(&riders->lock);
    return index != SL_NONE && found->feet[2] == feet[2];
}

static void prune(sl_riders *riders) {
    size_t kept = 0;
    for (size_t i = 0; i < riders->entries.count; i++) {
        entry each = riders->entries.items[i];
        bool stays =
            riders->total - each.number <= (each.rider.is_used ? USED_RIDERS_KEPT : SL_MAX_RIDERS);
        sl_hash_table_set(&riders->by_feet, key_of(each.rider.feet),
                          stays ? (int32_t)kept : SL_NONE);
        riders->entries.items[kept] = each;
        kept += stays;
    }
    riders->entries.count = kept;
    riders->next_pruning = kept + kept / 2 + USED_RIDERS_KEPT;
}

static bool put(sl_riders *riders, const sl_rider *rider) {
    uint64_t key = key_of(rider->feet);
    int32_t index = sl_hash_table_get(&riders->by_feet, key);
    if (index == SL_NONE) {
        if (riders->entries.count >= riders->next_pruning) {
            prune(riders);
        }
        if (!sl_hash_table_reserve(&riders->by_feet, 1) ||
            !SL_RESERVE(riders->entries, riders->entries.count + 1)) {
            return false;
        }
        index = (int32_t)riders->entries.count++;
        sl_hash_table_set(&riders->by_feet, key, index);
    }
    riders->entries.items[index] = (entry){*rider, riders->total++};
    return true;
}

bool sl_riders_put(sl_riders *riders, const sl_rider *items, size_t count) {
    bool done = true;
    pthread_mutex_lock(&riders->lock);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; done && i < count; i++) {
            done = items[i].is_used != (pass == 0) || put(riders, &items[i]);
        }
    }
    pthread_mutex_unlock(&riders->lock);
    return done;
}
