/* Whatever happens to a result, applying those that are read gives the set that the daemon sees. */
#include "fixture.h"
#include "support/random.h"

#include <math.h>
#include <string.h>
#include <sys/socket.h>

enum {
    VIEWERS = 3,
    MOVERS = 40,
    FIRST_MOVER = 500, /* Above every object's index, so that one set can hold both. */
    REPLY_BYTES = 8192,
    DEPTH = 3,
};

typedef bool id_set[FIRST_MOVER + MOVERS];

typedef struct tick {
    sl_batch *batch;
    size_t asked, truth; /* Indices of operations. */
    bool is_blind;       /* The first viewer's eye is invalid. */
} tick;

typedef struct set_operation {
    void (*ask)(tick *self, const float *eyes);
    void (*read)(const tick *self, size_t viewer, id_set entered, id_set left, id_set truth);
} set_operation;

static const uint64_t viewers[VIEWERS] = {7, 8, 9};
static const float places[3 * VIEWERS] = {0, 2, 1.7F, 0, -12, 1.7F, 3, -2, 1.7F};
static id_set held[VIEWERS];
static size_t change_count;
static rng chance;

static void mark_ids(const uint32_t *firsts, const uint64_t *ids, size_t viewer, id_set set) {
    for (size_t i = firsts[viewer]; i < firsts[viewer + 1]; i++) {
        require(ids[i] < sizeof(id_set) && (i == firsts[viewer] || ids[i] > ids[i - 1]));
        set[ids[i]] = true;
    }
}

static void mark_lists(sl_object_lists lists, size_t viewer, id_set set) {
    for (size_t i = lists.first_objects[viewer]; i < lists.first_objects[viewer + 1]; i++) {
        require(lists.objects[i] < FIRST_MOVER);
        set[lists.objects[i]] = true;
    }
    mark_ids(lists.first_movers, lists.movers, viewer, set);
}

static void ask_watch(tick *self, const float *eyes) {
    sl_views_query views = {
        .cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = VIEWERS, .eyes = eyes}};
    self->asked =
        sl_batch_add_watch(self->batch, &(sl_watch_query){.views = views, .viewers = viewers});
    self->truth = sl_batch_add_views(self->batch, &views);
}

static void read_watch(const tick *self, size_t viewer, id_set entered, id_set left, id_set truth) {
    sl_watch_result changes;
    sl_views_result views;
    assert_ok(sl_batch_get_watch(self->batch, self->asked, &changes, &error), &error);
    assert_ok(sl_batch_get_views(self->batch, self->truth, &views, &error), &error);
    mark_lists(changes.entered.seen, viewer, entered);
    mark_lists(changes.left, viewer, left);
    mark_lists(views.seen, viewer, truth);
}

static void ask_interest(tick *self, const float *eyes) {
    sl_interest_query query = {.viewers = viewers, .eyes = eyes, .count = VIEWERS};
    self->asked = sl_batch_add_interest(self->batch, &query);
    query.viewers = IDS(17, 18, 19);
    query.whole = true;
    self->truth = sl_batch_add_interest(self->batch, &query);
}

static void read_interest(const tick *self, size_t viewer, id_set entered, id_set left,
                          id_set truth) {
    sl_interest_result changes, whole;
    assert_ok(sl_batch_get_interest(self->batch, self->asked, &changes, &error), &error);
    assert_ok(sl_batch_get_interest(self->batch, self->truth, &whole, &error), &error);
    mark_ids(changes.first_entered, changes.entered, viewer, entered);
    mark_ids(changes.first_left, changes.left, viewer, left);
    mark_ids(whole.first_entered, whole.entered, viewer, truth);
}

static unsigned draw(unsigned count) {
    return rng_below(&chance, count);
}

static void add_movers(sl_batch *to, sl_update_action action) {
    uint64_t ids[MOVERS];
    float positions[3 * MOVERS];
    float boxes[6 * MOVERS];
    for (size_t i = 0; i < MOVERS; i++) {
        ids[i] = FIRST_MOVER + i;
        memcpy(&positions[3 * i], (float[]){(float)draw(16) - 8, (float)draw(20) - 12, 1},
               sizeof(float[3]));
        memcpy(&boxes[6 * i], (float[]){0, 0, 0, 0.1F, 0.1F, 0.1F}, sizeof(float[6]));
    }
    sl_batch_add_set_movers(to,
                            &(sl_movers_update){.action = action,
                                                .ids = ids,
                                                .count = MOVERS,
                                                .positions = positions,
                                                .boxes = action == SL_UPDATE_ADD ? boxes : NULL});
}

static void send_tick(const set_operation *operation, tick *self, bool is_too_large) {
    static const float origins[3 * REPLY_BYTES];
    sl_batch_reset(self->batch, NULL);
    sl_batch_use_instance(self->batch, "match");
    sl_batch_add_set_doors(self->batch, draw(2) ? &(sl_doors_update){.shut = DOOR("front")}
                                                : &(sl_doors_update){.open = DOOR("front")});
    add_movers(self->batch, SL_UPDATE_MOVE);
    if (is_too_large) {
        /* It leaves too little of the reply for what follows. */
        sl_batch_add_sight(
            self->batch, &(sl_sight_query){.origins = origins, .targets = origins, .count = 8090});
    }
    float eyes[3 * VIEWERS];
    memcpy(eyes, places, sizeof eyes);
    self->is_blind = draw(8) == 0;
    eyes[0] = self->is_blind ? NAN : eyes[0];
    operation->ask(self, eyes);
    assert_ok(sl_client_send(client, self->batch, &error), &error);
}

static void read_tick(const set_operation *operation, const tick *self) {
    for (size_t viewer = 0; viewer < VIEWERS; viewer++) {
        id_set entered = {0}, left = {0}, truth = {0};
        operation->read(self, viewer, entered, left, truth);
        bool keeps_its_set = self->is_blind && viewer == 0;
        for (size_t id = 0; id < sizeof truth; id++) {
            bool was = held[viewer][id];
            bool is = keeps_its_set ? was : truth[id];
            assert_true(entered[id] == (is && !was) && left[id] == (was && !is));
            change_count += is != was;
            held[viewer][id] = is;
        }
    }
}

typedef enum fate {
    UNREAD,
    GIVEN_UP,
    TOO_LARGE,
    READ,
    FATE_COUNT = 7
} fate;

static void play_round(const set_operation *operation, tick *ticks) {
    size_t depth = draw(2) ? 1 : DEPTH;
    bool loses_connection = draw(8) == 0;
    fate fates[DEPTH];
    if (loses_connection) {
        daemon_pause(&served);
    }
    for (size_t i = 0; i < depth; i++) {
        fates[i] = (fate)draw(FATE_COUNT);
        send_tick(operation, &ticks[i], fates[i] == TOO_LARGE);
    }
    if (loses_connection) {
        /* The daemon has yet to read the requests, so they race with those of the next connection.
         */
        shutdown(sl_client_descriptor(client), SHUT_RDWR);
        assert_int_equal(sl_client_wait(client, ticks[0].batch, PATIENCE_MS, NULL), SL_IO);
        daemon_resume(&served);
        return;
    }
    for (size_t i = 0; i < depth; i++) {
        if (fates[i] == GIVEN_UP) {
            sl_batch_reset(ticks[i].batch, NULL);
            continue;
        }
        assert_ok(sl_client_wait(client, ticks[i].batch, PATIENCE_MS, &error), &error);
        if (fates[i] == TOO_LARGE) {
            assert_failure(sl_batch_get_status(ticks[i].batch, ticks[i].asked, &error), SL_LIMIT,
                           "reply size");
        } else if (fates[i] >= READ) {
            read_tick(operation, &ticks[i]);
        }
    }
}

static void start_match(const char *reply_size) {
    serve(WORDS("--max-reply-size", reply_size, sample_world));
    live_create(NULL, "match", (sl_lifetime){.lasting = true});
    chance = rng_seeded(1);
    change_count = 0;
    memset(held, 0, sizeof held);
    add_movers(live_request(NULL, "match"), SL_UPDATE_ADD);
    live_call(0);
}

static void play(const set_operation *operation) {
    start_match("8K");
    tick ticks[DEPTH];
    for (size_t i = 0; i < DEPTH; i++) {
        ticks[i].batch = new_batch(NULL);
    }
    for (size_t round = 0; round < 300; round++) {
        play_round(operation, ticks);
    }
    assert_true(change_count > 1000 && sl_client_connection_count(client) > 10);

    /* An answered batch outlives its client. */
    send_tick(operation, &ticks[0], false);
    assert_ok(sl_client_wait(client, ticks[0].batch, PATIENCE_MS, &error), &error);
    sl_client_destroy(client);
    client = NULL;
    read_tick(operation, &ticks[0]);
    for (size_t i = 0; i < DEPTH; i++) {
        sl_batch_destroy(ticks[i].batch);
    }
}

static const set_operation watching = {ask_watch, read_watch};

static void no_kind_of_loss_spoils_watched_sets(void **state) {
    play(&watching);
}

static void no_kind_of_loss_spoils_sets_of_interest(void **state) {
    play(&(set_operation){ask_interest, read_interest});
}

static double bytes_of_a_watch(bool is_read) {
    double before = statistic("sent_bytes_total");
    tick only = {.batch = new_batch(NULL)};
    sl_batch_use_instance(only.batch, "match");
    ask_watch(&only, places);
    assert_ok(sl_client_call(client, only.batch, PATIENCE_MS, &error), &error);
    if (is_read) {
        read_tick(&watching, &only);
    }
    sl_batch_destroy(only.batch);
    return statistic("sent_bytes_total") - before;
}

static void whole_sets_travel_only_after_a_loss(void **state) {
    start_match("64M");
    bytes_of_a_watch(true);
    double before_loss = bytes_of_a_watch(false);
    double after_loss = bytes_of_a_watch(true);
    assert_true(after_loss > before_loss + 200 && after_loss > bytes_of_a_watch(true) + 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(no_kind_of_loss_spoils_watched_sets),
        RUNNING(no_kind_of_loss_spoils_sets_of_interest),
        RUNNING(whole_sets_travel_only_after_a_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
