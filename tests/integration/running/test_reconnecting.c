/* The C client outlives its daemon, and says what has changed. */
#include "fixture.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define TOKEN "player-0123456789"

static char address[128];

/* A Unix socket, since another test could take a port while the daemon is away. */
static void serve_floor(int height) {
    served = daemon_start_at(address, WORDS("--token-file", write_text("tokens", "play " TOKEN),
                                            "--up", "z", write_floor(height)));
}

static sl_client *connect_for(int reconnect_ms) {
    sl_client_options options = {address, .token = TOKEN, .connect_timeout_ms = PATIENCE_MS,
                                 .reconnect_ms = reconnect_ms};
    sl_client *connected = NULL;
    assert_ok(sl_client_connect(&options, &connected, &error), &error);
    return connected;
}

static int start(void **state) {
    snprintf(address, sizeof address, "unix:%s", free_path("socket"));
    serve_floor(1);
    client = connect_for(PATIENCE_MS);
    batch = new_batch(NULL);
    return 0;
}

static void kill_daemon(void) {
    daemon_signal(&served, SIGKILL);
    process_wait(&served.process);
}

static void only_what_changes_nothing_is_repeated(void **state) {
    assert_near(floor_height(NULL, NULL), 1, 0);
    sl_batch *first = ask_floor(new_batch(NULL), NULL, 100000);
    sl_batch *creation = new_batch(NULL);
    sl_batch_use_instance(creation, "match");
    sl_batch_add_create_instance(creation, NULL);
    daemon_pause(&served);
    assert_ok(sl_client_send(client, creation, &error), &error);
    assert_ok(sl_client_send(client, first, &error), &error);
    assert_ok(sl_client_send(client, ask_floor(batch, NULL, 1), &error), &error);
    kill_daemon();
    assert_failure(sl_client_wait(client, batch, 50, &error), SL_TIMEOUT, "cannot connect to");
    assert_failure(sl_client_wait(client, creation, 0, &error), SL_IO,
                   "may or may not have taken effect");

    serve_floor(2);
    assert_ok(sl_client_wait(client, batch, PATIENCE_MS, &error), &error);
    sl_ground_result result;
    assert_ok(sl_batch_get_ground(first, 0, &result, &error), &error);
    assert_near(result.heights[99999], 2, 0);
    assert_int_equal(sl_batch_changes(first), SL_CHANGED_WORLD);
    assert_int_equal(sl_batch_changes(batch), 0);
    assert_int_equal(sl_client_connection_count(client), 2);
    assert_near(statistic("instances"), 0, 0);
    sl_batch_destroy(first);
    sl_batch_destroy(creation);
}

static void a_change_is_sent_if_the_connection_was_lost_before_it(void **state) {
    live_create(NULL, "match", (sl_lifetime){0});
    kill_daemon();
    serve_floor(1);
    live_create(NULL, "other", (sl_lifetime){0});
    assert_int_equal(sl_batch_changes(batch), 0);
    ask_floor(batch, "match", 1);
    live_refused(SL_NOT_FOUND, "no instance 'match'");
}

static void a_namesake_of_an_instance_is_told_from_it(void **state) {
    live_create(NULL, "match", (sl_lifetime){.lasting = true});
    write_floor(2);
    reload();
    assert_near(floor_height(NULL, "match"), 1, 0);
    assert_int_equal(sl_batch_changes(batch), 0);

    sl_client *ours = client;
    client = connect_for(0);
    sl_batch_add_drop_instance(live_request(NULL, "match"));
    live_call(0);
    live_create(NULL, "match", (sl_lifetime){.lasting = true});
    assert_near(floor_height(ours, "match"), 2, 0);
    assert_int_equal(sl_batch_changes(batch), SL_CHANGED_INSTANCE | SL_CHANGED_WORLD);
    floor_height(ours, "match");
    assert_int_equal(sl_batch_changes(batch), 0);
    sl_client_destroy(ours);
}

static void the_callers_own_loop_reconnects(void **state) {
    kill_daemon();
    assert_ok(sl_client_send(client, ask_floor(batch, NULL, 1), &error), &error);
    for (int round = 0; sl_batch_pending(batch); round++) {
        require(round < 100);
        if (round == 4) {
            serve_floor(2);
        }
        unsigned events = sl_client_events(client);
        struct pollfd watched = {sl_client_descriptor(client),
                                 .events = events & SL_EVENT_WRITE ? POLLIN | POLLOUT : POLLIN};
        require(events != 0 || sl_client_timeout_ms(client) != SL_FOREVER);
        poll(&watched, 1, sl_client_timeout_ms(client));
        assert_ok(sl_client_advance(client, &error), &error);
    }
    assert_ok(sl_batch_get_status(batch, 0, &error), &error);
    assert_int_equal(sl_client_timeout_ms(client), SL_FOREVER);
}

static void it_gives_up_in_time_and_starts_over(void **state) {
    sl_client *brief = connect_for(30);
    sl_client *never = connect_for(-1);
    kill_daemon();
    assert_failure(sl_client_call(brief, ask_floor(batch, NULL, 1), PATIENCE_MS, &error), SL_IO,
                   address);
    assert_int_equal(sl_client_advance(brief, &error), SL_IO);
    serve_floor(2);
    assert_near(floor_height(brief, NULL), 2, 0);
    for (int i = 0; i < 2; i++) {
        assert_failure(sl_client_call(never, batch, PATIENCE_MS, &error), SL_IO, address);
    }
    sl_client_destroy(brief);
    sl_client_destroy(never);
}

/* As a proxy does when it has no daemon behind it. */
static void attempts_slow_down_when_each_is_cut_off(void **state) {
    char proxy[64];
    int listener = raw_bind(proxy);
    require(listen(listener, 16) == 0);
    assert_ok(sl_client_connect(&(sl_client_options){proxy, .reconnect_ms = 400}, &client, &error),
              &error);
    batch = new_batch(NULL);
    assert_ok(sl_client_send(client, batch, &error), &error);
    while (sl_client_wait(client, batch, 1, &error) == SL_TIMEOUT) {
        if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) == 1) {
            close(accept(listener, NULL, NULL));
        }
    }
    assert_int_equal(error.status, SL_IO);
    assert_in_range(sl_client_connection_count(client), 2, 9);
    close(listener);
}

#define CONNECTED(test) cmocka_unit_test_setup_teardown(test, start, tear_down)

static sl_batch *ask_large_removal(uint64_t *absent, size_t count) {
    sl_batch_add_set_movers(
        live_request(NULL, "match"),
        &(sl_movers_update){.action = SL_UPDATE_REMOVE, .ids = absent, .count = count});
    return batch;
}

static void reads_that_time_out_unsent_are_dropped_and_changes_are_bounded(void **state) {
    static uint64_t absent[250000];
    serve(WORDS("--up", "z", write_floor(3)));
    live_create(NULL, "match", (sl_lifetime){0});
    daemon_pause(&served);
    ask_floor(batch, NULL, 100000);
    for (size_t i = 0; i < 200; i++) {
        assert_int_equal(sl_client_call(client, batch, 0, NULL), SL_TIMEOUT);
    }
    sl_batch *awaited = ask_floor(new_batch(NULL), NULL, 1);
    assert_ok(sl_client_send(client, awaited, &error), &error);
    size_t changes = 0;
    while (changes < 50 &&
           sl_client_send(client, ask_large_removal(absent, COUNT_OF(absent)), &error) == SL_OK) {
        changes++;
    }
    assert_failure(error.status, SL_LIMIT, "is behind");
    assert_int_equal(changes, 17);

    daemon_resume(&served);
    assert_ok(sl_client_wait(client, awaited, PATIENCE_MS, &error), &error);
    sl_batch_destroy(awaited);
    /* The sockets hold a few megabytes. */
    assert_in_range((int)statistic("operations_total{operation=\"ground\"}"), 2, 15);
    assert_near(statistic("operations_total{operation=\"set_movers\"}"), 17, 0);
    sl_batch_add_reset_instance(live_request(NULL, "match"));
    live_call(0);
    assert_int_equal(sl_client_connection_count(client), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CONNECTED(only_what_changes_nothing_is_repeated),
        CONNECTED(a_change_is_sent_if_the_connection_was_lost_before_it),
        CONNECTED(a_namesake_of_an_instance_is_told_from_it),
        CONNECTED(the_callers_own_loop_reconnects),
        CONNECTED(it_gives_up_in_time_and_starts_over),
        RUNNING(attempts_slow_down_when_each_is_cut_off),
        RUNNING(reads_that_time_out_unsent_are_dropped_and_changes_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
