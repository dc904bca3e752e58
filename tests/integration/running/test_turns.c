/* No request keeps another waiting, whatever it costs. One loop serves all connections here. */
#include "fixture.h"

#include "compute/thread_pool.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PILED_MOVERS = 10000,
    ENDLESS_LINES = 20000, /* Each meets every mover, so they take many seconds. */
    MOST_ITEMS = 60000,
};

static float origins[3 * MOST_ITEMS], targets[3 * MOST_ITEMS], boxes[6 * MOST_ITEMS];
static uint64_t ids[MOST_ITEMS];
static uint32_t solid[MOST_ITEMS];

static int fill_columns(void **state) {
    for (size_t i = 0; i < MOST_ITEMS; i++) {
        memcpy(&origins[3 * i], (float[]){1, 50, 5}, sizeof(float[3]));
        memcpy(&targets[3 * i], (float[]){99, 50, 5}, sizeof(float[3]));
        memcpy(&boxes[6 * i], (float[]){49, 49, 4, 51, 51, 6}, sizeof(float[6]));
        ids[i] = i;
        solid[i] = SL_OBJECT_SOLID;
    }
    return 0;
}

static void add_movers(sl_batch *asking, size_t count) {
    sl_batch_add_set_movers(
        asking, &(sl_movers_update){.count = count, .ids = ids, .boxes = boxes, .flags = solid});
}

static void make_pile(const char *instance) {
    sl_batch_add_create_instance(live_request(NULL, instance), &(sl_lifetime){.lasting = true});
    add_movers(batch, PILED_MOVERS);
    live_call(1);
}

static void serve_pile(const char *address, const char *threads, const char *work) {
    served =
        daemon_start_at(address, WORDS("--threads", threads, "--max-work", work, "--stop-timeout",
                                       "100ms", "--up", "z", write_floor(3)));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    make_pile("pile");
}

static void serve_freely(const char *threads) {
    serve_pile("127.0.0.1:0", threads, "1000000000000");
}

static void await_long_requests(size_t count) {
    for (int waited_ms = 0; (size_t)statistic("long_requests") != count;) {
        live_pause(&waited_ms);
    }
}

/* Its frame is small, so it begins on the loop. */
static raw_socket start_lines(size_t count, size_t repeats) {
    Sightline__V1__SightQuery query = SIGHTLINE__V1__SIGHT_QUERY__INIT;
    query.origins = origins;
    query.targets = targets;
    query.n_origins = query.n_targets = 3 * count;
    query.hits = true;
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    operation.kind_case = KIND(SIGHT);
    operation.sight = &query;
    sl_wire_operation *operations[100];
    for (size_t i = 0; i < repeats; i++) {
        operations[i] = &operation;
    }
    sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
    request.id = 77;
    request.instance = (ProtobufCBinaryData){4, (uint8_t *)"pile"};
    request.operations = operations;
    request.n_operations = repeats;
    raw_socket asker = raw_connect(served.address);
    put_message(&asker.unsent, &request.base);
    raw_send(&asker);
    return asker;
}

static bool has_reply(const raw_socket *asker) {
    return poll(&(struct pollfd){.fd = asker->descriptor, .events = POLLIN}, 1, 0) > 0;
}

static void expect_blocked_lines(raw_socket *asker, size_t count) {
    const sl_wire_reply *reply = raw_receive(asker);
    require(reply);
    assert_int_equal(reply->id, 77);
    const Sightline__V1__SightResult *result = result_of(reply, 0, KIND(SIGHT));
    assert_int_equal(result->statuses.len, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(result->statuses.data[i], SL_SIGHT_BLOCKED);
    }
}

static void small_and_medium_requests_pass_more_costly_ones_than_there_are_threads(void **state) {
    serve_freely("1");
    raw_socket costly[4];
    for (size_t i = 0; i < COUNT_OF(costly); i++) {
        costly[i] = start_lines(i % 2 ? ENDLESS_LINES : 1200, i % 2 ? 1 : 20);
    }
    await_long_requests(COUNT_OF(costly));
    assert_near(floor_height(NULL, "pile"), 3, 0);
    raw_socket medium = start_lines(5, 1);
    expect_blocked_lines(&medium, 5);
    raw_close(&medium);
    for (size_t i = 0; i < COUNT_OF(costly); i++) {
        assert_false(has_reply(&costly[i]));
        raw_close(&costly[i]);
    }
}

static void more_long_requests_than_the_pool_holds_are_all_answered(void **state) {
    serve_freely("1");
    static raw_socket askers[SL_MOST_COMPUTE_THREADS + 40];
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        askers[i] = start_lines(i < SL_MOST_COMPUTE_THREADS ? 1200 : 2,
                                i < SL_MOST_COMPUTE_THREADS ? 3 : 1);
        if (i + 1 == SL_MOST_COMPUTE_THREADS) {
            await_long_requests(i + 1);
        }
    }
    await_long_requests(COUNT_OF(askers));
    assert_near(floor_height(NULL, "pile"), 3, 0);
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        if (i >= SL_MOST_COMPUTE_THREADS) {
            expect_blocked_lines(&askers[i], 2);
        }
        raw_close(&askers[i]);
    }
}

static void add_one_line(sl_batch *asking) {
    sl_batch_add_sight(
        asking,
        &(sl_sight_query){.origins = origins, .targets = targets, .count = 1, .hits = true});
}

static void add_watch(sl_batch *asking) {
    sl_cameras cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = 50, .eyes = origins};
    sl_batch_add_watch(asking, &(sl_watch_query){.views.cameras = cameras, .viewers = ids});
}

static void add_interest(sl_batch *asking) {
    sl_batch_add_interest(asking, &(sl_interest_query){ids, origins, .count = 4});
}

static void add_moves(sl_batch *asking) {
    sl_batch_add_set_movers(
        asking, &(sl_movers_update){.action = SL_UPDATE_REMOVE, .count = PILED_MOVERS, .ids = ids});
}

static void add_billboards(sl_batch *asking) {
    sl_billboards_query query = {.camera = {.forward = {1, 0, 0}, .fov_degrees = {true, 90}},
                                 .billboards = {MOST_ITEMS, .pivots = targets},
                                 .mesh = true};
    sl_batch_add_billboards(asking, &query);
}

static void add_listing(sl_batch *asking) {
    sl_batch_add_movers(asking);
}

static void add_tiny_operations(sl_batch *asking) {
    for (size_t i = 0; i < 10000; i++) {
        sl_batch_add_doors(asking, &(sl_doors_query){0});
    }
}

/* The kernel may let the operation finish first, so it is tried until another request gets in. One
 * that never gave way would never be seen at work by its own loop. */
static void assert_gives_way(void (*add)(sl_batch *asking)) {
    sl_client *other = daemon_connect(&served);
    sl_batch *large = new_batch(NULL);
    bool was_seen = false;
    for (size_t tries = 0; !was_seen; tries++) {
        require(tries < 200);
        add_movers(live_request(NULL, "pile"), PILED_MOVERS);
        live_call(0);
        sl_batch_reset(large, NULL);
        sl_batch_use_instance(large, "pile");
        add(large);
        double before = statistic("long_requests");
        assert_ok(sl_client_send(other, large, &error), &error);
        do {
            was_seen |= statistic("long_requests") > before;
        } while (sl_client_wait(other, large, 0, &error) == SL_TIMEOUT);
        assert_ok(sl_batch_get_status(large, 0, &error), &error);
    }
    sl_batch_destroy(large);
    sl_client_destroy(other);
}

static void add_reset(sl_batch *asking) {
    sl_batch_add_reset_instance(asking);
}

static void every_kind_of_work_gives_way(void **state) {
    serve_freely("1");
    void (*const kinds[])(sl_batch *) = {add_one_line, add_watch,          add_interest,
                                         add_moves,    add_billboards,     add_listing,
                                         add_reset,    add_tiny_operations};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_gives_way(kinds[i]);
    }
}

static void assert_work_stops_with_its_client(bool resets) {
    raw_socket gone = start_lines(ENDLESS_LINES, 10);
    await_long_requests(1);
    setsockopt(gone.descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){resets, 0},
               sizeof(struct linger));
    raw_close(&gone);
    await_long_requests(0);
    assert_true(statistic("items_total{operation=\"sight\"}") <= 2 * ENDLESS_LINES);
    add_movers(live_request(NULL, "pile"), 1); /* Nothing holds the instance. */
    live_call(0);
}

static void a_client_that_goes_takes_its_work_with_it(void **state) {
    serve_freely("2");
    assert_work_stops_with_its_client(false);
    assert_work_stops_with_its_client(true);
    tear_down(NULL);
    char address[128];
    snprintf(address, sizeof address, "unix:@sightline-turns-%d", (int)getpid());
    serve_pile(address, "2", "1000000000000");
    assert_work_stops_with_its_client(false);
}

/* The first byte of its reply comes early, to tell it from a client that has gone. */
static void a_client_that_has_only_finished_sending_is_answered(void **state) {
    serve_freely("1");
    raw_socket reader = start_lines(ENDLESS_LINES, 10);
    await_long_requests(1);
    /* These are too large to decode on the loop, and then wait for the instance. Their replies
     * have lengths of both parities. */
    Sightline__V1__MoversUpdate update = SIGHTLINE__V1__MOVERS_UPDATE__INIT;
    update.ids = ids;
    update.boxes = boxes;
    update.positions = origins;
    update.velocities = targets;
    raw_socket writers[2];
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        update.n_ids = MOST_ITEMS - i;
        update.n_boxes = 6 * update.n_ids;
        update.n_positions = update.n_velocities = 3 * update.n_ids;
        writers[i] = raw_connect(served.address);
        put_named_request(&writers[i].unsent, NULL, "pile", KIND(SET_MOVERS), &update.base);
        put_request(&writers[i].unsent, 9, KIND(SET_MOVERS), &update.base, 0);
        raw_send(&writers[i]);
        shutdown(writers[i].descriptor, SHUT_WR);
    }
    for (int waited_ms = 0; !has_reply(&writers[0]) || !has_reply(&writers[1]);) {
        live_pause(&waited_ms);
    }
    raw_close(&reader);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        const Sightline__V1__UpdateResult *result =
            result_of(raw_receive(&writers[i]), 0, KIND(SET_MOVERS));
        assert_int_equal(result->statuses.len, MOST_ITEMS - i);
        assert_int_equal(raw_receive(&writers[i])->id, 9);
        assert_null(raw_receive(&writers[i]));
        raw_close(&writers[i]);
    }
}

static void sigterm_ends_work_at_the_stop_timeout(void **state) {
    serve_freely("2");
    raw_socket asker = start_lines(ENDLESS_LINES, 10);
    await_long_requests(1);
    daemon_stop(&served);
    expect_closing(&asker, SL_TIMEOUT, "the daemon is stopping");
}

static double steps_of_call(void) {
    sl_batch *asked = batch;
    batch = new_batch(NULL);
    double before = statistic("work_steps_total");
    assert_ok(sl_client_call(client, asked, PATIENCE_MS, &error), &error);
    double steps = statistic("work_steps_total") - before;
    sl_batch_destroy(batch);
    batch = asked;
    return steps;
}

static double steps_ignoring(size_t line_count, size_t ignored_count) {
    sl_batch_add_sight(live_request(NULL, "pile"),
                       &(sl_sight_query){.origins = origins,
                                         .targets = origins,
                                         .count = line_count,
                                         .ignored = {.movers = ids, .mover_count = ignored_count}});
    double steps = steps_of_call();
    assert_ok(sl_batch_get_status(batch, 0, &error), &error);
    return steps;
}

static void set_up_is_paid_once_for_each_thread(void **state) {
    for (size_t threads = 1; threads <= 3; threads += 2) {
        tear_down(NULL);
        serve_freely(threads == 1 ? "1" : "3");
        sl_client *pinging = daemon_connect(&served);
        double set_up = steps_ignoring(1, 1000) - steps_ignoring(1, 0);
        double lines = steps_ignoring(20000, 0);
        assert_true(set_up >= 1000);
        assert_near(floor_height(pinging, NULL), 3, 0);
        double slices_before = statistic("slices_total");
        assert_true(steps_ignoring(20000, 1000) <= 1.01 * lines + (double)threads * set_up);
        assert_true(statistic("slices_total") - slices_before <= (double)threads);
        sl_client_destroy(pinging);
    }
}

/* Viewer i sees the first i movers, which lie along a row. */
static void large_updates_spread_over_threads(void **state) {
    enum {
        COUNT = 600
    };
    static float positions[3 * COUNT], distances[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        positions[3 * i] = 10 * (float)(i + 1);
        distances[i] = 10 * (float)i + 55;
    }
    serve_freely("3");
    sl_batch_add_create_instance(live_request(NULL, "row"), NULL);
    sl_batch_add_set_movers(
        batch,
        &(sl_movers_update){.count = COUNT, .ids = ids, .positions = positions, .boxes = boxes});
    sl_cameras cameras = {.shared = {.kind = SL_CAMERA_ALL_ROUND, .eye = {0, 50, 5}},
                          .count = COUNT,
                          .distances = distances};
    sl_batch_add_watch(batch, &(sl_watch_query){.views.cameras = cameras, .viewers = ids});
    live_call(2);
    sl_watch_result result;
    GET(watch, 2, &result);
    const sl_object_lists *seen = &result.entered.seen;
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(seen->first_movers[i + 1] - seen->first_movers[i], i);
        assert_true(memcmp(seen->movers + seen->first_movers[i], ids, i * sizeof *ids) == 0);
    }
    double helpers = statistic("helpers_total");
    assert_true(helpers > 0);
    sl_batch_add_interest(live_request(NULL, "pile"),
                          &(sl_interest_query){ids, origins, .count = 20});
    live_call(0);
    assert_true(statistic("helpers_total") > helpers);
}

static void assert_stopped_near(double limit) {
    assert_true(steps_of_call() < limit + 100000);
    assert_failure(sl_batch_get_status(batch, 0, &error), SL_LIMIT, "limit on work");
}

static void the_limit_on_work_stops_every_thread(void **state) {
    serve_pile("127.0.0.1:0", "3", "5000000");
    sl_batch_add_sight(
        live_request(NULL, "pile"),
        &(sl_sight_query){.origins = origins, .targets = targets, .count = 1200, .hits = true});
    assert_stopped_near(5000000);
    assert_true(statistic("helped_slices_total") > 0);
    tear_down(NULL);
    serve(WORDS("--max-work", "1", "--threads", "3", "--up", "z", write_floor(3)));
    sl_batch_add_walk(live_request(NULL, NULL),
                      &(sl_walk_query){origins, targets, 50000, .step = 0.5F, .height = 1.8F});
    assert_stopped_near(1);
    sl_batch_add_snap(live_request(NULL, NULL), &(sl_snap_query){origins, .count = 50000});
    assert_stopped_near(1);
}

int main(int count, char **arguments) {
    if (count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    const struct CMUnitTest tests[] = {
        RUNNING(small_and_medium_requests_pass_more_costly_ones_than_there_are_threads),
        RUNNING(more_long_requests_than_the_pool_holds_are_all_answered),
        RUNNING(every_kind_of_work_gives_way),
        RUNNING(a_client_that_goes_takes_its_work_with_it),
        RUNNING(a_client_that_has_only_finished_sending_is_answered),
        RUNNING(sigterm_ends_work_at_the_stop_timeout),
        RUNNING(set_up_is_paid_once_for_each_thread),
        RUNNING(large_updates_spread_over_threads),
        RUNNING(the_limit_on_work_stops_every_thread),
    };
    return cmocka_run_group_tests(tests, fill_columns, NULL);
}
