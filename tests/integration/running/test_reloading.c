/* The child that reads files, and reloading. */
#include "fixture.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void sighup_reloads_what_changed_and_keeps_what_broke(void **state) {
    serve(WORDS("--up", "z", write_floor(1)));
    live_create(NULL, "match", (sl_lifetime){0});
    write_floor(2);
    reload();
    assert_near(floor_height(NULL, NULL), 2, 0);
    assert_int_equal(sl_batch_changes(batch), SL_CHANGED_WORLD);
    assert_near(floor_height(NULL, "match"), 1, 0);

    write_floor(2);
    reload();
    await_log("world 'floor' is the same as before", 1);
    const char *path = write_over_floor("v 0 0 0\nv 1 2\n");
    reload();
    assert_contains(process_errors(&served.process), "which stays as it was: ");
    assert_contains(process_errors(&served.process), "floor.obj:2: ");
    unlink(path);
    reload();
    assert_near(floor_height(NULL, NULL), 2, 0);
    assert_near(statistic("failed_reloads_total"), 2, 0);

    write_floor(3);
    reload();
    assert_near(floor_height(NULL, NULL), 3, 0);
    assert_near(statistic("reloads_total"), 2, 0);
}

static void sighup_leaves_unchanged_files_unread(void **state) {
    serve(WORDS("--log-level", "debug", sample_world));
    reload();
    const char *log = daemon_stop(&served);
    assert_null(strstr(strstr(log, "reloading on SIGHUP"), "in process"));
}

static void await_height(float height) {
    for (int waited_ms = 0; floor_height(NULL, NULL) != height;) {
        live_pause(&waited_ms);
    }
}

static void watch_follows_the_files_that_a_world_file_names(void **state) {
    const char *floor = write_floor(1);
    serve(WORDS(
        "--watch", "--watch-delay", "50ms",
        write_text("level.json",
                   "{\"version\": 1, \"up\": \"z\", \"files\": [{\"path\": \"floor.obj\"}]}")));
    write_floor(2);
    await_height(2);
    unlink(floor);
    await_log("cannot reload world 'level'", 1);
    write_floor(3);
    await_height(3);
    assert_near(statistic("failed_reloads_total"), 1, 0);
}

#define LOW_FLOOR "v 0 0 5\nv 9 0 5\nv 0 9 5\nf -3 -2 -1\n"
#define LOWER_FLOOR "v 0 0 4\nv 9 0 4\nv 0 9 4\nf -3 -2 -1\n"

static FILE *begin_writing(const char *path) {
    FILE *file = fopen(path, "we");
    require(file && fputs(LOW_FLOOR, file) >= 0 && fflush(file) == 0);
    return file;
}

static void finish_writing(FILE *file) {
    require(fputs(LOWER_FLOOR, file) >= 0 && fclose(file) == 0);
}

static void assert_watch_waits_for_a_writer(const char *path) {
    FILE *file = begin_writing(path);
    await_log("floor.obj, which is open for writing", 1);
    assert_near(floor_height(NULL, NULL), 1, 0);
    finish_writing(file);
    await_height(4);
    assert_near(statistic("reloads_total"), 1, 0);
}

static void watch_waits_for_a_file_that_is_held_open(void **state) {
    const char *path = write_floor(1);
    serve(WORDS("--watch", "--watch-delay", "1ms", "--up", "z", path));
    assert_watch_waits_for_a_writer(path);
}

/* Without the capability, even root gets no lease on another user's file. */
static void watch_waits_for_another_users_file(void **state) {
    const char *path = write_floor(1);
    if (chown(path, 1, 1) != 0) {
        skip();
    }
    served = daemon_await(process_start(WORDS("setpriv", "--bounding-set", "-lease", "--inh-caps",
                                              "-lease", DAEMON_PROGRAM, "--listen", "127.0.0.1:0"),
                                        WORDS("--watch", "--watch-delay", "1ms", "--up", "z", path),
                                        NULL));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    assert_watch_waits_for_a_writer(path);
}

static void watch_waits_at_the_start_and_for_a_file_that_is_new_to_the_world(void **state) {
    static const char format[] = "{\"version\": 1, \"up\": \"z\", \"files\": [{\"path\": \"%s\"}]}";
    char text[200];
    snprintf(text, sizeof text, format, "floor.obj");
    const char *level = write_text("level.json", text);
    FILE *file = begin_writing(write_floor(1));
    served.process = process_start(
        WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--watch", "--watch-delay", "1ms", level),
        NULL, NULL);
    await_log("floor.obj, which is open for writing", 1);
    finish_writing(file);
    served = daemon_await(served.process);
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    assert_near(floor_height(NULL, NULL), 4, 0);

    file = begin_writing(free_path("parts/new.obj"));
    snprintf(text, sizeof text, format, "parts/new.obj");
    write_text("level.json", text);
    await_log("new.obj, which is open for writing", 1);
    assert_near(floor_height(NULL, NULL), 4, 0);
    fputs("v 0 0 2\nv 9 0 2\nv 0 9 2\nf -3 -2 -1\n", file);
    fclose(file);
    await_height(2);
    assert_near(statistic("reloads_total"), 1, 0);
}

/* The second world's log line shows that the daemon has looked at the first since it changed. */
static void watch_waits_out_its_delay_after_a_writer_closes(void **state) {
    const char *other = write_text("other.obj", LOW_FLOOR);
    serve(WORDS("--watch", "--watch-delay", "1h", "--up", "z", write_floor(1), other));
    write_floor(2);
    FILE *file = begin_writing(other);
    await_log("other.obj, which is open for writing", 1);
    finish_writing(file);
    assert_near(statistic("reloads_total"), 0, 0);
    reload();
    assert_near(statistic("reloads_total"), 2, 0);
}

static void only_a_real_change_undoes_an_upload_or_an_unload(void **state) {
    serve(WORDS("--watch", "--watch-delay", "1ms", "--up", "z", write_floor(1)));
    char upload[4096];
    snprintf(upload, sizeof upload, "floor=%s", write_text("other.obj", LOW_FLOOR));
    assert_int_equal(daemon_command(&served, WORDS("upload", "--up", "z", upload), NULL).status, 0);
    write_floor(1);
    await_log("is the same as before", 1);
    assert_near(floor_height(NULL, NULL), 5, 0);

    assert_ok(sl_client_unload(client, "floor", PATIENCE_MS, &error), &error);
    write_floor(1);
    await_log("is the same as before", 2);
    assert_near(statistic("reloads_total"), 0, 0);
    write_floor(2);
    await_log("reloaded world 'floor'", 1);
    assert_near(floor_height(NULL, NULL), 2, 0);
}

/* The reader of the second world waits in the middle of loading it anew. */
static pid_t hold_up_a_reload(void) {
    char slow[4096];
    snprintf(slow, sizeof slow, "slow=%s",
             write_text("slow.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    served = daemon_await(process_start(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0",
                                              "--log-level", "debug", sample_world, slow),
                                        NULL, NULL));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    write_held_level();
    daemon_signal(&served, SIGHUP);
    return await_reader(3);
}

static void assert_both_worlds_serve(void) {
    sl_description world;
    sl_batch_add_describe(live_request("sample", NULL));
    live_call(0);
    sl_batch_add_describe(live_request("slow", NULL));
    live_call(0);
    GET(describe, 0, &world);
    assert_int_equal(world.triangle_count, 1);
}

static void a_reader_killed_in_mid_load_leaves_the_daemon_serving(void **state) {
    pid_t reader = hold_up_a_reload();
    assert_both_worlds_serve();
    require(kill(reader, SIGKILL) == 0);
    await_log("slow.obj: the reader was ended by signal 9", 1);
    assert_both_worlds_serve();
    await_log("finished reloading", 1);
    release_level();
    reload();
    await_log("reloaded world 'slow'", 1);
}

static void sigterm_does_not_wait_for_a_reader(void **state) {
    pid_t reader = hold_up_a_reload();
    tear_down(state);
    assert_int_equal(kill(reader, 0), -1);
}

static void a_reader_keeps_to_its_time_and_memory(void **state) {
    const char *const *check = WORDS(DAEMON_PROGRAM, "--check", write_held_level());
    outcome ended = process_run(check, WORDS("--reader-timeout", "50ms"), NULL);
    assert_contains(ended.errors, "slow.obj: reading it passed the reader time-out, 50 ms");
    assert_int_equal(ended.status, 1);
    release_level();
    if (!SANITIZED) {
        ended = process_run(check, WORDS("--max-reader-memory", "1M"), NULL);
        assert_contains(ended.errors,
                        "slow.obj: reading it passed the limit on reader memory, 1048576");
        assert_int_equal(ended.status, 1);
    }
}

static void a_long_read_shows_its_progress(void **state) {
    hold_up_a_reload();
    nanosleep(&(struct timespec){1, 200000000}, NULL);
    release_level();
    await_log("finished reloading", 1);
    assert_contains(process_errors(&served.process), "slow.obj: ");
    assert_contains(process_errors(&served.process), "%\n");
}

static void the_daemon_holds_no_reader(void **state) {
    assert_null(strstr(process_run(WORDS("ldd", DAEMON_PROGRAM), NULL, NULL).output, "draco"));
    const char *symbols = process_run(WORDS("nm", DAEMON_PROGRAM), NULL, NULL).output;
    assert_contains(symbols, " sl_world_create\n");
    assert_null(strstr(symbols, " sl_scene_read\n"));
}

static void a_daemon_parted_from_its_reader_says_where_it_looked(void **state) {
    const char *copy = free_path("bin/sightlined");
    require(process_run(WORDS("cp", DAEMON_PROGRAM, copy), NULL, NULL).status == 0);
    outcome ended = process_run(WORDS(copy, "--check", sample_world), NULL, NULL);
    assert_contains(ended.errors, "cannot run the reader /");
    assert_contains(ended.errors, "/sightline/sightline-reader: No such file");
    assert_int_equal(ended.status, 1);
}

static void check_prints_a_worlds_facts(void **state) {
    outcome ended =
        process_run(WORDS(DAEMON_PROGRAM, "--check", "--up", "z", wall_world()), NULL, NULL);
    assert_contains(ended.output, "\n  bounds: 0,-2,0 to 10,2,4\n  size:   10 x 4 x 4\n"
                                  "  ground: 66.7% of the triangles\n  memory: 0.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(sighup_reloads_what_changed_and_keeps_what_broke),
        RUNNING(sighup_leaves_unchanged_files_unread),
        RUNNING(watch_follows_the_files_that_a_world_file_names),
        RUNNING(watch_waits_for_a_file_that_is_held_open),
        RUNNING(watch_waits_for_another_users_file),
        RUNNING(watch_waits_at_the_start_and_for_a_file_that_is_new_to_the_world),
        RUNNING(watch_waits_out_its_delay_after_a_writer_closes),
        RUNNING(only_a_real_change_undoes_an_upload_or_an_unload),
        RUNNING(a_reader_killed_in_mid_load_leaves_the_daemon_serving),
        RUNNING(sigterm_does_not_wait_for_a_reader),
        RUNNING(a_reader_keeps_to_its_time_and_memory),
        RUNNING(a_long_read_shows_its_progress),
        RUNNING(the_daemon_holds_no_reader),
        RUNNING(a_daemon_parted_from_its_reader_says_where_it_looked),
        RUNNING(check_prints_a_worlds_facts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
