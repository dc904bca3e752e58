/* sightlined's command line: starting, checking and refusing. */
#include "harness/daemon.h"
#include "harness/raw.h"
#include "support/check.h"
#include "support/files.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static outcome run(const char *const *arguments) {
    return process_run(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0"), arguments, NULL);
}

static void assert_refused(const char *const *arguments, int status, const char *cause) {
    outcome ended = run(arguments);
    assert_contains(ended.errors, cause);
    assert_null(strstr(ended.errors, "listening on"));
    assert_int_equal(ended.status, status);
}

static const char *bad_world(void) {
    return write_text("bad.obj", "v 0 0 0\nv 1 2\n");
}

static void a_bad_file_ends_the_start_with_its_name_and_line(void **state) {
    (void)state;
    assert_refused(WORDS(sample_world, bad_world()), 1, "bad.obj:2: ");
    assert_refused(WORDS("no/such.obj"), 1, "no/such.obj: ");
    assert_refused(WORDS(sample_world, sample_world), 1, "two worlds are named 'sample'");
}

static void a_taken_port_ends_the_start(void **state) {
    (void)state;
    char address[64];
    int held = raw_bind(address);
    require(listen(held, 1) == 0);
    assert_refused(WORDS("--listen", address, sample_world), 1, "address already in use");
    close(held);
}

static void a_wrong_command_line_is_named(void **state) {
    (void)state;
    assert_refused(NULL, 2, "name at least one level file");
    assert_refused(WORDS("--threads", "0", sample_world), 2, "--threads takes");
    assert_refused(WORDS("--up", "x", sample_world), 2, "--up takes y or z");
    assert_refused(WORDS("--listen", "7370", sample_world), 2, "is not HOST:PORT");
    assert_refused(WORDS(sample_world, "--up"), 2, "--up needs a value");
    assert_refused(WORDS("--fast", sample_world), 2, "unknown option '--fast'");
    assert_refused(WORDS(sample_world, "--thr", "1"), 2, "did you mean --threads?");
    assert_refused(WORDS("--tol=1", sample_world), 2, "unknown option '--tol=1'");
    assert_refused(WORDS("--ch", sample_world), 2, "unknown option '--ch'");
    assert_refused(WORDS("-xy", sample_world), 2, "unknown option '-x'");
    assert_refused(WORDS("--check", "-xy", sample_world), 2, "unknown option '-x'");
}

static void check_reports_on_every_file_and_exits(void **state) {
    (void)state;
    outcome ended = run(WORDS("--check", "--up", "z", wall_world()));
    assert_contains(ended.output, "wall.obj: z up, 6 triangles (4 of ground), 3 objects");
    assert_int_equal(ended.status, 0);

    ended = run(WORDS("--check", "--up", "z", "--winding", "cw", wall_world()));
    assert_contains(ended.output, "(0 of ground)");
    assert_contains(ended.output, "warning: ");

    ended = run(WORDS("--check", bad_world(), sample_world));
    assert_contains(ended.errors, "bad.obj:2: ");
    assert_contains(ended.output, "sample.json: z up");
    assert_int_equal(ended.status, 1);
}

static void check_reports_every_problem_of_a_file_at_once(void **state) {
    (void)state;
    outcome ended = run(WORDS(
        "--check", write_text("lost.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\n"
                                          "o first-portal\nf 1 2 3\no second-door\nf 1 2 3\n")));
    assert_contains(ended.errors, "first");
    assert_contains(ended.errors, "second");
    assert_int_equal(ended.status, 1);
}

static void a_files_name_cannot_forge_a_line_of_the_log(void **state) {
    (void)state;
    assert_refused(WORDS("a\nb\x1b.obj"), 1, "a\\x0ab\\x1b.obj");
}

static void sigterm_while_loading_is_a_clean_exit(void **state) {
    (void)state;
    /* Enough worlds that the signal comes long before the last. */
    static char arguments[50][4096];
    const char *worlds[COUNT_OF(arguments) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        snprintf(arguments[i], sizeof arguments[i], "w%zu=%s", i, sample_world);
        worlds[i] = arguments[i];
    }
    test_daemon loading = {
        .process = process_start(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0"), worlds, NULL)};
    process_await_line(&loading.process, "loaded world 'w0'");
    daemon_stop(&loading);
}

static void help_has_an_example(void **state) {
    (void)state;
    outcome ended = run(WORDS("--help"));
    assert_contains(ended.output, "Example:\n  sightlined ");
    assert_int_equal(ended.status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_file_ends_the_start_with_its_name_and_line),
        cmocka_unit_test(a_taken_port_ends_the_start),
        cmocka_unit_test(a_wrong_command_line_is_named),
        cmocka_unit_test(check_reports_on_every_file_and_exits),
        cmocka_unit_test(check_reports_every_problem_of_a_file_at_once),
        cmocka_unit_test(a_files_name_cannot_forge_a_line_of_the_log),
        cmocka_unit_test(sigterm_while_loading_is_a_clean_exit),
        cmocka_unit_test(help_has_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
