/* One large batch on two threads, against one. */
#include "bench/rows.h"

#include <pthread.h>
#include <string.h>

enum {
    ITEMS = 1 << 19,
    SLICE = 1 << 12,
    THREADS = 2
};

typedef struct shared_batch {
    level *map;
    float origins[3 * ITEMS];
    float targets[3 * ITEMS];
    uint8_t statuses[2][ITEMS]; /* By rival. */
    sl_scratch *scratches[THREADS];
    size_t rival;
    _Atomic size_t next;
} shared_batch;

static void answer_slices(shared_batch *batch, sl_scratch *scratch) {
    for (size_t first; (first = (batch->next += SLICE) - SLICE) < ITEMS;) {
        sl_sight_query query = {.origins = &batch->origins[3 * first],
                                .targets = &batch->targets[3 * first],
                                .count = SLICE};
        sl_sight_result result;
        sl_error error;
        must(sl_world_sight(batch->map->world, scratch, &query, &result, &error), &error);
        memcpy(&batch->statuses[batch->rival][first], result.statuses, SLICE);
    }
}

static void *help(void *state) {
    shared_batch *batch = state;
    answer_slices(batch, batch->scratches[1]);
    return NULL;
}

static void prepare(void *state) {
    shared_batch *batch = state;
    level_points(batch->map, batch->origins, ITEMS);
    level_points(batch->map, batch->targets, ITEMS);
}

static void take_turn(void *state, size_t rival) {
    shared_batch *batch = state;
    pthread_t helper;
    batch->rival = rival;
    batch->next = 0;
    if (rival == 0 && pthread_create(&helper, NULL, help, batch) != 0) {
        quit("cannot start a thread");
    }
    answer_slices(batch, batch->scratches[0]);
    if (rival == 0) {
        pthread_join(helper, NULL);
    }
}

static void compare(void *state) {
    shared_batch *batch = state;
    if (memcmp(batch->statuses[0], batch->statuses[1], ITEMS) != 0) {
        quit("%s: two threads answer differently from one", batch->map->name);
    }
}

figures row_threads(level *map) {
    shared_batch *batch = allocate(1, sizeof *batch);
    sl_error error;
    batch->map = map;
    batch->scratches[0] = map->scratch;
    must(sl_scratch_create(SL_VECTOR_AUTO, &batch->scratches[1], &error), &error);
    comparison match = {batch, 7, 2, prepare, take_turn, .check = compare};
    figures found = comparison_run(&match, ITEMS, NULL);
    sl_scratch_destroy(batch->scratches[1]);
    free(batch);
    return found;
}
