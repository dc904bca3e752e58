/* Who may connect, and what each token allows. */
#include "batch.h"
#include "fixture.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define READER "reader-0123456789"
#define PLAYER "player-0123456789"
#define RIVAL "rival-01234567890"
#define ADMIN "admin-01234567890"

static const char *write_tokens(const char *text) {
    return write_text("tokens", text);
}

static void serve_with_tokens(const char *token_timeout) {
    const char *path = write_tokens("\xEF\xBB\xBF# Who is who\r\n\r\nREAD " READER
                                    "\r\n  play\t" PLAYER "  # The match servers\r\nadmin " ADMIN);
    served = daemon_start(WORDS("--token-file", path, "--token-timeout", token_timeout,
                                "--log-level", "debug", "--up", "z", write_floor(3)));
    batch = new_batch(NULL);
}

static sl_status connect_with(const char *token) {
    sl_client_destroy(client);
    sl_client_options options = {served.address, .token = token, .connect_timeout_ms = PATIENCE_MS};
    return sl_client_connect(&options, &client, &error);
}

static void each_token_allows_its_level_and_those_below(void **state) {
    serve_with_tokens("60s");
    assert_ok(connect_with(READER), &error);
    sl_batch_add_create_instance(live_request(NULL, "match"), NULL);
    live_refused(SL_DENIED, "needs a token of level play, not read");
    assert_near(floor_height(NULL, NULL), 3, 0);

    assert_ok(connect_with(PLAYER), &error);
    live_create(NULL, "match", (sl_lifetime){0});
    assert_failure(sl_client_unload(client, "floor", PATIENCE_MS, &error), SL_DENIED,
                   "level admin");
    assert_near(floor_height(NULL, "match"), 3, 0);
    assert_int_equal(sl_client_connection_count(client), 1);

    assert_ok(connect_with(ADMIN), &error);
    live_create(NULL, "other", (sl_lifetime){0});
    assert_ok(sl_client_unload(client, "floor", PATIENCE_MS, &error), &error);
    assert_null(strstr(daemon_stop(&served), "-0123"));
}

static void a_wrong_or_missing_token_gets_nothing(void **state) {
    serve_with_tokens("60s");
    char overlong[300] = READER;
    memset(overlong + strlen(READER), 'x', sizeof overlong - sizeof READER);
    const char *wrong[] = {"reader-012345678", READER "0", "Reader-0123456789", overlong};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_failure(connect_with(wrong[i]), SL_DENIED, "not one of the daemon's");
    }
    assert_ok(connect_with(NULL), &error);
    for (size_t count = 1; count <= 1000; count *= 1000) {
        assert_failure(sl_client_call(client, ask_floor(batch, NULL, count), PATIENCE_MS, &error),
                       SL_DENIED, "needs a token");
    }
    assert_null(strstr(daemon_stop(&served), "-0123"));
}

static void a_stranger_gets_few_bytes_and_little_time(void **state) {
    serve_with_tokens("100ms");
    raw_socket silent = raw_connect(served.address);
    expect_closing(&silent, SL_TIMEOUT, "token time-out, 100 ms");
    tear_down(state);

    serve_with_tokens("60s");
    raw_socket greedy = raw_connect(served.address);
    put_bytes(&greedy.unsent, BYTES("\x81\x04"));
    raw_send(&greedy);
    expect_closing(&greedy, SL_DENIED, "at most 512 bytes");
}

static void sighup_changes_the_tokens_of_open_connections(void **state) {
    serve_with_tokens("60s");
    assert_ok(connect_with(PLAYER), &error);
    write_tokens("play\n");
    reload();
    assert_contains(process_errors(&served.process), "tokens, which stay as they were");
    live_create(NULL, "match", (sl_lifetime){0});

    write_tokens("read " PLAYER "\n");
    reload();
    sl_batch_add_reset_instance(live_request(NULL, "match"));
    live_refused(SL_DENIED, "level play, not read");

    write_tokens("read " READER "\n");
    reload();
    ask_floor(batch, NULL, 1);
    live_refused(SL_DENIED, "withdrawn");
    live_refused(SL_DENIED, "not one of the daemon's");
}

/* Tries every operation that changes an instance. */
static void assert_changes_are_denied(void) {
    size_t tried = 0;
    const ProtobufCMessageDescriptor *type = &sightline__v1__operation__descriptor;
    for (size_t i = 0; i < type->n_fields; i++) {
        const sl_operation *operation = sl_operation_find(type->fields[i].id);
        if (operation->access == SL_ACCESS_PLAY) {
            bool creates = operation == &sl_create_instance_operation;
            sl_batch_add(live_request(NULL, "match"), operation, NULL);
            live_refused(creates ? SL_INVALID : SL_DENIED,
                         creates ? "already" : "belongs to another token");
            tried++;
        }
    }
    assert_true(tried >= 8);
    assert_near(floor_height(NULL, "match"), 3, 0);
}

static void reset_match(const char *token) {
    assert_ok(connect_with(token), &error);
    sl_batch_add_reset_instance(live_request(NULL, "match"));
    live_call(0);
}

static void an_instance_belongs_to_its_token_its_owner_and_admins(void **state) {
    serve_with_tokens("60s");
    assert_ok(connect_with(PLAYER), &error);
    live_create(NULL, "match", (sl_lifetime){.lasting = true});
    write_tokens("admin " ADMIN "\nplay " RIVAL "\nplay " PLAYER "\n");
    reload();
    reset_match(PLAYER);
    reset_match(ADMIN);
    assert_ok(connect_with(RIVAL), &error);
    assert_changes_are_denied();

    write_tokens("play " PLAYER " owner=west\nplay " RIVAL " owner=east\n");
    reload();
    assert_changes_are_denied();
    write_tokens("play " PLAYER " owner=west # Old\r\nplay " RIVAL "\tOwner=west\r\n");
    reload();
    reset_match(RIVAL);
    write_tokens("play " RIVAL " owner=west\n");
    reload();
    reset_match(RIVAL);
    write_tokens("play " RIVAL "\n");
    reload();
    assert_changes_are_denied();

    write_tokens("play " RIVAL "\nplay " PLAYER "\n");
    reload();
    reset_match(PLAYER);
    sl_batch_add_drop_instance(live_request(NULL, "match"));
    live_call(0);
    assert_ok(connect_with(RIVAL), &error);
    live_create(NULL, "match", (sl_lifetime){.lasting = true});
    assert_ok(connect_with(PLAYER), &error);
    assert_changes_are_denied();
}

static void a_bad_token_file_is_named_and_never_quoted(void **state) {
    static const char *const cases[][2] = {
        {"# none\n", "tokens: the file has no tokens"},
        {READER "\n", "tokens:1: a line is read, play or admin"},
        {"\n" READER " read\n", "tokens:2: a line is read, play or admin"},
        {"read " READER " " PLAYER "\n", "tokens:1: a line is"},
        {"play " PLAYER " owner=\n", "tokens:1: an owner's name is 1 to 64"},
        {"read a-0123\n", "tokens:1: a token is 16 to 256"},
        {"read " READER "\xC3\xA9\n", "printable ASCII"},
        {"read " READER "\nadmin " READER "\n", "tokens:2: the token is on an earlier line"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome ended = process_run(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--token-file",
                                          write_tokens(cases[i][0]), sample_world),
                                    NULL, NULL);
        assert_contains(ended.errors, cases[i][1]);
        assert_null(strstr(ended.errors, "-0123"));
        assert_int_equal(ended.status, 1);
    }
}

/* The level is missing, so none of these gets as far as listening. */
static void listening_beyond_the_machine_needs_tokens_or_consent(void **state) {
    const char *missing = free_path("missing.obj");
    const char *const addresses[] = {"0.0.0.0:0", "[::]:0"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        const char *const *words =
            WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--listen", addresses[i], missing);
        outcome ended = process_run(words, NULL, NULL);
        assert_contains(ended.errors, "--token-file FILE, or --insecure");
        assert_int_equal(ended.status, 2);
        assert_contains(process_run(words, WORDS("--insecure"), NULL).errors, "missing.obj");
        assert_contains(
            process_run(words, WORDS("--token-file", write_tokens("read " READER)), NULL).errors,
            "missing.obj");
    }
}

static void a_unix_socket_serves_and_is_tidied(void **state) {
    const char *path = free_path("socket");
    char address[128];
    snprintf(address, sizeof address, "unix:%s", path);
    const char *const *arguments = WORDS("--up", "z", write_floor(3));
    served = daemon_start_at(address, arguments);
    assert_string_equal(served.address, address);
    batch = new_batch(NULL);
    assert_ok(connect_with("a daemon without tokens ignores this"), &error);
    assert_near(floor_height(NULL, NULL), 3, 0);
    assert_contains(daemon_command(&served, WORDS("ground", "floor"), "1,1,9\n").output, "found,3");

    const char *const *second = WORDS(DAEMON_PROGRAM, "--listen", address);
    assert_contains(process_run(second, arguments, NULL).errors, "address already in use");
    daemon_signal(&served, SIGKILL);
    process_wait(&served.process);
    served = daemon_start_at(address, arguments);
    assert_near(floor_height(NULL, NULL), 3, 0);
    daemon_stop(&served);
    assert_int_equal(access(path, F_OK), -1);

    write_text("socket", "precious");
    assert_int_equal(process_run(second, arguments, NULL).status, 1);
    assert_int_equal(access(path, F_OK), 0);
}

static void an_abstract_socket_can_stand_beside_a_port(void **state) {
    char address[64];
    snprintf(address, sizeof address, "unix:@sightline-test-%d", (int)getpid());
    serve(WORDS("--listen", address, "--up", "z", write_floor(3)));
    await_log(address, 1);
    assert_near(floor_height(NULL, NULL), 3, 0);
    snprintf(served.address, sizeof served.address, "%s", address);
    assert_ok(connect_with(NULL), &error);
    assert_near(floor_height(NULL, NULL), 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(each_token_allows_its_level_and_those_below),
        RUNNING(a_wrong_or_missing_token_gets_nothing),
        RUNNING(a_stranger_gets_few_bytes_and_little_time),
        RUNNING(sighup_changes_the_tokens_of_open_connections),
        RUNNING(an_instance_belongs_to_its_token_its_owner_and_admins),
        RUNNING(a_bad_token_file_is_named_and_never_quoted),
        RUNNING(listening_beyond_the_machine_needs_tokens_or_consent),
        RUNNING(a_unix_socket_serves_and_is_tidied),
        RUNNING(an_abstract_socket_can_stand_beside_a_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
