#include "load_generator.h"

#include "fail.h"
#include "harness/live.h"

#include <math.h>
#include <time.h>

typedef struct member {
    sl_client *client;
    sl_batch *batch;
} member;

/* Whether an item is over the floor depends on the client too, so no two get the same reply. */
static bool is_over_floor(size_t number, size_t item) {
    return (number + item) % 7 < 4;
}

static size_t ask(const load_generator *self, size_t number, sl_batch *asking, float *tops,
                  float *bottoms) {
    for (size_t i = 0; i < self->ground_count || i < self->line_count; i++) {
        tops[3 * i] = bottoms[3 * i] = is_over_floor(number, i) ? (float)(i % 100) : -1;
        tops[3 * i + 1] = bottoms[3 * i + 1] = (float)(number % 100);
        tops[3 * i + 2] = MOST_HEIGHTS;
        bottoms[3 * i + 2] = -1;
    }
    sl_batch_reset(asking, "floor");
    if (self->plays) {
        char name[32];
        snprintf(name, sizeof name, "%zu-%zu", number, (size_t)self->round_count);
        sl_batch_use_instance(asking, name);
        sl_batch_add_create_instance(asking, NULL);
        sl_batch_add_set_movers(asking, &(sl_movers_update){.count = 3, .ids = IDS(1, 2, 3)});
    }
    size_t first =
        sl_batch_add_ground(asking, &(sl_ground_query){tops, .count = self->ground_count});
    sl_batch_add_sight(
        asking, &(sl_sight_query){.origins = tops, .targets = bottoms, .count = self->line_count});
    sl_batch_add_ground(asking,
                        &(sl_ground_query){(const float[]){1, 1, MOST_HEIGHTS}, .count = 1});
    if (self->plays) {
        sl_batch_add_drop_instance(asking);
    }
    return first;
}

static sl_status check(load_generator *self, size_t number, sl_batch *answered, size_t first) {
    sl_ground_result ground, last;
    sl_sight_result sight;
    SL_TRY(sl_batch_get_ground(answered, first, &ground, &self->failure));
    SL_TRY(sl_batch_get_sight(answered, first + 1, &sight, &self->failure));
    SL_TRY(sl_batch_get_ground(answered, first + 2, &last, &self->failure));
    float height = last.heights[0];
    bool is_right = height >= 0 && height < MOST_HEIGHTS;
    uint64_t *hash = &self->hashes[is_right ? (size_t)height : 0];
    is_right &= *hash == 0 || *hash == sl_batch_world_hash(answered);
    *hash = sl_batch_world_hash(answered);
    for (size_t i = 0; i < ground.count; i++) {
        is_right &=
            is_over_floor(number, i) ? ground.heights[i] == height : isnan(ground.heights[i]) != 0;
    }
    for (size_t i = 0; i < sight.count; i++) {
        is_right &=
            sight.statuses[i] == (is_over_floor(number, i) ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
    }
    return is_right ? SL_OK
                    : SL_FAIL(&self->failure, SL_INVALID, "client %zu got a wrong answer", number);
}

static sl_status keep_asking(load_generator *self, member *members, float *tops, float *bottoms) {
    sl_client_options options = {self->address, .connect_timeout_ms = PATIENCE_MS,
                                 .reconnect_ms = -1};
    for (size_t i = 0; i < self->client_count; i++) {
        SL_TRY(sl_client_connect(&options, &members[i].client, &self->failure));
        SL_TRY(sl_batch_create(&members[i].batch, &self->failure));
    }
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (; !self->stopping; self->round_count++) {
        size_t first = 0;
        for (size_t i = 0; i < self->client_count; i++) {
            first = ask(self, i, members[i].batch, tops, bottoms);
            SL_TRY(sl_client_send(members[i].client, members[i].batch, &self->failure));
        }
        for (size_t i = 0; i < self->client_count; i++) {
            SL_TRY(
                sl_client_wait(members[i].client, members[i].batch, PATIENCE_MS, &self->failure));
            SL_TRY(check(self, i, members[i].batch, first));
        }
        due.tv_nsec += self->interval_ms * 1000000L;
        due.tv_sec += due.tv_nsec / 1000000000;
        due.tv_nsec %= 1000000000;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    return SL_OK;
}

static void *run(void *context) {
    load_generator *self = context;
    size_t value_count = 3 * (self->ground_count + self->line_count);
    member *members = calloc(self->client_count, sizeof *members);
    float *points = calloc(2 * value_count, sizeof *points);
    if (members && points) {
        self->status = keep_asking(self, members, points, points + value_count);
    } else {
        self->status = SL_FAIL_MEMORY(&self->failure);
    }
    for (size_t i = 0; members && i < self->client_count; i++) {
        sl_batch_destroy(members[i].batch);
        sl_client_destroy(members[i].client);
    }
    free(members);
    free(points);
    return NULL;
}

void load_generator_start(load_generator *self) {
    require(pthread_create(&self->thread, NULL, run, self) == 0);
}

void load_generator_await(load_generator *self, size_t round_count) {
    for (size_t last = self->round_count + round_count; self->round_count < last;) {
        size_t seen = self->round_count;
        for (int waited_ms = 0; self->round_count == seen && seen < last;) {
            assert_ok(self->status, &self->failure);
            live_pause(&waited_ms);
        }
    }
}

void load_generator_stop(load_generator *self) {
    self->stopping = true;
    pthread_join(self->thread, NULL);
    assert_ok(self->status, &self->failure);
}
