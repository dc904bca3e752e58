/* Several clients on one instance. Build with the thread sanitizer to check the daemon's locking.
 */
#include "harness/live.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum {
    PLAYERS = 8, /* Two on each of the daemon's threads. */
    ROUNDS = 300,
    MOVERS = 64,
};

/* cmocka's assertions are for the main thread, so a player only counts. */
typedef struct player {
    pthread_t thread;
    sl_client *client;
    sl_batch *batch;
    size_t number;
    size_t rounds;
    size_t torn_count;
    sl_error ending; /* SL_OK if it played all its rounds. */
} player;

static atomic_size_t rounds_played;

/* Between requests, every mover has the same x, and the door is shut exactly when that is odd. A
 * writer passes through states where neither holds. */
static void add_writing(sl_batch *own, size_t x) {
    uint64_t ids[MOVERS];
    float positions[MOVERS][3] = {{0}};
    for (size_t i = 0; i < MOVERS; i++) {
        ids[i] = i;
        positions[i][0] = (float)x;
    }
    sl_doors front = DOOR("front");
    sl_batch_add_reset_instance(own);
    sl_batch_add_set_movers(
        own, &(sl_movers_update){.count = MOVERS / 2, .ids = ids, .positions = positions[0]});
    sl_batch_add_set_doors(own, &(sl_doors_update){.shut = x % 2 ? front : (sl_doors){0}});
    sl_batch_add_set_movers(own, &(sl_movers_update){.count = MOVERS / 2,
                                                     .ids = ids + MOVERS / 2,
                                                     .positions = positions[0]});
}

static sl_status play_round(player *self, size_t round) {
    static const float ends[] = {0, -6, 1.7F, 0, -3, 1.7F};
    sl_batch *own = self->batch;
    bool writes = self->number % 2;
    size_t x = 100 + PLAYERS * round + round % 2 + self->number;
    sl_batch_reset(own, NULL);
    sl_batch_use_instance(own, "match");
    if (writes) {
        add_writing(own, x);
    }
    size_t listing = sl_batch_add_movers(own);
    size_t line = sl_batch_add_sight(
        own, &(sl_sight_query){.origins = ends, .targets = ends + 3, .count = 1});
    sl_movers_result movers;
    sl_sight_result sight;
    if (sl_client_call(self->client, own, PATIENCE_MS, &self->ending) != SL_OK ||
        sl_batch_get_movers(own, listing, &movers, &self->ending) != SL_OK ||
        sl_batch_get_sight(own, line, &sight, &self->ending) != SL_OK) {
        return self->ending.status;
    }
    size_t first = 0; /* The world's own movable objects are listed before the movers. */
    while (first < movers.count && movers.objects[first] != SL_MOVER) {
        first++;
    }
    bool whole = movers.count - first == MOVERS;
    x = writes || !whole ? x : (size_t)movers.positions[3 * first];
    for (size_t i = first; i < movers.count; i++) {
        whole &= movers.positions[3 * i] == (float)x;
    }
    self->torn_count += !whole || (sight.statuses[0] == SL_SIGHT_BLOCKED) != x % 2;
    return SL_OK;
}

static void *play(void *context) {
    player *self = context;
    for (size_t round = 0; round < self->rounds && play_round(self, round) == SL_OK; round++) {
        atomic_fetch_add(&rounds_played, 1);
    }
    return NULL;
}

/* Returns once the match is well under way. */
static void begin_match(player players[PLAYERS], size_t rounds) {
    sl_batch_add_create_instance(live_request(NULL, "match"), &(sl_lifetime){.lasting = true});
    add_writing(batch, 100);
    live_call(4);
    atomic_store(&rounds_played, 0);
    for (size_t i = 0; i < PLAYERS; i++) {
        players[i] = (player){.client = daemon_connect(&served),
                              .batch = new_batch(NULL),
                              .number = i,
                              .rounds = rounds};
        require(pthread_create(&players[i].thread, NULL, play, &players[i]) == 0);
    }
    for (int waited_ms = 0; atomic_load(&rounds_played) < ROUNDS;) {
        live_pause(&waited_ms);
    }
}

static void end_match(player players[PLAYERS], sl_status expected) {
    for (size_t i = 0; i < PLAYERS; i++) {
        pthread_join(players[i].thread, NULL);
        sl_batch_destroy(players[i].batch);
        sl_client_destroy(players[i].client);
    }
    for (size_t i = 0; i < PLAYERS; i++) {
        assert_int_equal(players[i].ending.status, expected);
        assert_int_equal(players[i].torn_count, 0);
    }
}

static void no_request_sees_a_half_made_update(void **state) {
    (void)state;
    player players[PLAYERS];
    begin_match(players, ROUNDS);
    end_match(players, SL_OK);
}

static void dropping_a_busy_instance_answers_everyone_who_waits(void **state) {
    (void)state;
    player players[PLAYERS];
    begin_match(players, SIZE_MAX);
    live_call(sl_batch_add_drop_instance(live_request(NULL, "match")));
    end_match(players, SL_NOT_FOUND);
}

static void clients_that_leave_while_they_wait_hold_up_nobody(void **state) {
    (void)state;
    player players[PLAYERS];
    begin_match(players, SIZE_MAX);
    for (size_t i = 0; i < 100; i++) {
        sl_client *leaver = daemon_connect(&served);
        for (size_t sent = 0; sent < 4; sent++) {
            add_writing(live_request(NULL, "match"), i + 100);
            assert_int_equal(sl_client_send(leaver, batch, NULL), SL_OK);
        }
        sl_client_destroy(leaver);
    }
    live_call(sl_batch_add_drop_instance(live_request(NULL, "match")));
    end_match(players, SL_NOT_FOUND);
}

static void the_daemon_stops_cleanly_in_mid_match(void **state) {
    (void)state;
    player players[PLAYERS];
    begin_match(players, SIZE_MAX);
    require(kill(served.process.id, SIGTERM) == 0);
    end_match(players, SL_IO);
    assert_int_equal(process_wait(&served.process).status, 0);
    served = daemon_start(WORDS(sample_world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_request_sees_a_half_made_update, live_start, live_stop),
        cmocka_unit_test_setup_teardown(dropping_a_busy_instance_answers_everyone_who_waits,
                                        live_start, live_stop),
        cmocka_unit_test_setup_teardown(clients_that_leave_while_they_wait_hold_up_nobody,
                                        live_start, live_stop),
        cmocka_unit_test_setup_teardown(the_daemon_stops_cleanly_in_mid_match, live_start,
                                        live_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
