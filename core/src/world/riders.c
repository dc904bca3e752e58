#include "world/riders.h"

#include "array.h"
#include "base/hash_table.h"
#include "golden_ratio.h"
#include "math/box.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A used rider outlasts its own request by this many others, so that it can be repeated. */
    USED_RIDERS_KEPT = 256
};

typedef struct entry {
    sl_rider rider;
    uint64_t number; /* Its total, when it was put. */
    uint64_t cell;   /* Its key in by_cell. */
} entry;

struct sl_riders {
    pthread_mutex_t lock;
    SL_ARRAY(entry) entries;
    sl_hash_table by_feet;
    sl_hash_table by_cell; /* The last rider to board in each cube of a grid, two margins wide. */
    sl_hash_table owned;   /* For the slot of each character's own mover, that mover's `added`. */
    uint64_t totals[2]; /* Of the unused riders that have been put: all, and those on a carrier. */
    sl_last_moves last_moves;
    size_t largest_request; /* In characters, up to SL_MAX_RIDERS. */
    size_t next_pruning;    /* At this count of entries. */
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
        free(riders->by_cell.entries);
        free(riders->owned.entries);
        free(riders);
    }
}

size_t sl_riders_bytes(sl_riders *riders) {
    if (!riders) {
        return 0;
    }
    pthread_mutex_lock(&riders->lock);
    size_t bytes = sizeof *riders + SL_ARRAY_BYTES(riders->entries) +
                   sl_hash_table_bytes(&riders->by_feet) + sl_hash_table_bytes(&riders->by_cell) +
                   sl_hash_table_bytes(&riders->owned);
    pthread_mutex_unlock(&riders->lock);
    return bytes;
}

sl_last_moves sl_riders_last_moves(sl_riders *riders) {
    if (!riders) {
        return (sl_last_moves){0, 0};
    }
    pthread_mutex_lock(&riders->lock);
    sl_last_moves last = riders->last_moves;
    pthread_mutex_unlock(&riders->lock);
    return last;
}

bool sl_riders_own(sl_riders *riders, int32_t slot, uint32_t added) {
    pthread_mutex_lock(&riders->lock);
    int32_t found = sl_hash_table_get(&riders->owned, (uint32_t)slot);
    pthread_mutex_unlock(&riders->lock);
    return found == (int32_t)(added & INT32_MAX);
}

static uint64_t key_of(const float feet[3]) {
    uint32_t words[3];
    memcpy(words, (const float[]){feet[0] + 0.0F, feet[1] + 0.0F, feet[2] + 0.0F}, sizeof words);
    return ((uint64_t)words[0] << 32 | words[1]) ^ words[2] * SL_GOLDEN_RATIO;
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

/* Of the cell that holds the feet, once they are moved by that many margins along each axis. */
static uint64_t cell_key(const float feet[3], float margin, const int shift[3]) {
    float cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (float)floor(((double)feet[axis] / margin + shift[axis]) / 2);
    }
    return key_of(cell);
}

bool sl_riders_find_near(sl_riders *riders, const float feet[3], float margin, sl_rider *found) {
    double least = margin;
    pthread_mutex_lock(&riders->lock);
    for (int corner = 0; corner < 8; corner++) {
        const int shift[3] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        int32_t index = sl_hash_table_get(&riders->by_cell, cell_key(feet, margin, shift));
        if (index == SL_NONE) {
            continue;
        }
        const sl_rider *rider = &riders->entries.items[index].rider;
        double distance =
            sl_largest_coordinate(sl_sub(sl_vec3_load(rider->feet), sl_vec3_load(feet)));
        if (!rider->is_used && distance < least) {
            least = distance;
            *found = *rider;
        }
    }
    pthread_mutex_unlock(&riders->lock);
    return least < margin;
}

/* The count by which the rider ages. A crowd on foot does not make a lift forget its riders. */
static uint64_t total_for(const sl_riders *riders, const sl_rider *rider) {
    return riders->totals[!rider->is_used && rider->carrier.object != SL_NONE];
}

static void prune(sl_riders *riders) {
    size_t kept = 0;
    for (size_t i = 0; i < riders->entries.count; i++) {
        entry each = riders->entries.items[i];
        bool stays =
            total_for(riders, &each.rider) - each.number <=
            (each.rider.is_used ? riders->largest_request + USED_RIDERS_KEPT : SL_MAX_RIDERS);
        sl_hash_table_set(&riders->by_feet, key_of(each.rider.feet),
                          stays ? (int32_t)kept : SL_NONE);
        riders->entries.items[kept] = each;
        if (sl_hash_table_get(&riders->by_cell, each.cell) == (int32_t)i) {
            sl_hash_table_set(&riders->by_cell, each.cell, stays ? (int32_t)kept : SL_NONE);
        }
        kept += stays;
    }
    riders->entries.count = kept;
    riders->next_pruning = kept + kept / 2 + USED_RIDERS_KEPT;
}

static bool put(sl_riders *riders, const sl_rider *rider) {
    uint64_t key = key_of(rider->feet);
    int32_t index = sl_hash_table_get(&riders->by_feet, key);
    if (!sl_hash_table_reserve(&riders->by_cell, 1) ||
        (rider->own_slot != SL_NONE && !sl_hash_table_reserve(&riders->owned, 1))) {
        return false;
    }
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
    } else if (sl_hash_table_get(&riders->by_cell, riders->entries.items[index].cell) == index) {
        sl_hash_table_set(&riders->by_cell, riders->entries.items[index].cell, SL_NONE);
    }
    uint64_t cell = cell_key(rider->feet, rider->margin, (const int[]){0, 0, 0});
    riders->entries.items[index] = (entry){*rider, total_for(riders, rider), cell};
    if (rider->is_used) {
        riders->last_moves.of_known = rider->is_new ? riders->last_moves.of_known : rider->used_at;
        return true;
    }
    sl_hash_table_set(&riders->by_cell, cell, index);
    riders->totals[0]++;
    riders->totals[1] += rider->carrier.object != SL_NONE;
    riders->last_moves.of_any = rider->moment.updates;
    if (rider->own_slot != SL_NONE) {
        sl_hash_table_set(&riders->owned, (uint32_t)rider->own_slot,
                          (int32_t)(rider->own_added & INT32_MAX));
    }
    return true;
}

bool sl_riders_put(sl_riders *riders, const sl_rider *items, size_t count) {
    size_t characters = 0;
    for (size_t i = 0; i < count && characters < SL_MAX_RIDERS; i++) {
        characters += !items[i].is_used;
    }
    bool done = true;
    pthread_mutex_lock(&riders->lock);
    if (characters > riders->largest_request) {
        riders->largest_request = characters;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; done && i < count; i++) {
            done = items[i].is_used != (pass == 0) || put(riders, &items[i]);
        }
    }
    pthread_mutex_unlock(&riders->lock);
    return done;
}
