#include "daemon.h"

#include "support/check.h"
#include "support/files.h"

#include <signal.h>
#include <sys/wait.h>

const char sample_world[] = SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json";

const char *wall_world(void) {
    return write_text("wall.obj", "o floor\nv 0 -2 0\nv 10 -2 0\nv 10 2 0\nv 0 2 0\nf -4 -3 -2 -1\n"
                                  "o deck\nv 0 -2 4\nv 10 -2 4\nv 10 2 4\nv 0 2 4\nf -4 -3 -2 -1\n"
                                  "o =wall\nv 5 -2 0\nv 5 2 0\nv 5 2 3\nv 5 -2 3\nf -4 -3 -2 -1\n");
}

test_daemon daemon_start(const char *const *arguments) {
    return daemon_start_at("127.0.0.1:0", arguments);
}

test_daemon daemon_start_at(const char *address, const char *const *arguments) {
    return daemon_await(process_start(WORDS(DAEMON_PROGRAM, "--listen", address), arguments, NULL));
}

test_daemon daemon_await(process child) {
    test_daemon daemon = {.process = child};
    const char *line = process_await_line(&child, "listening on ");
    require(sscanf(line, "listening on %127s", daemon.address) == 1);
    return daemon;
}

void daemon_signal(const test_daemon *daemon, int number) {
    require(daemon->process.id > 0 && kill(daemon->process.id, number) == 0);
}

const char *daemon_stop(test_daemon *daemon) {
    daemon_signal(daemon, SIGTERM);
    /* A needless SIGCONT can cancel the stop that the leak checker waits for at exit. */
    if (daemon->paused) {
        daemon_resume(daemon);
    }
    outcome ended = process_wait(&daemon->process);
    if (ended.status != 0) {
        fail_msg("the daemon ended with status %d:\n%s", ended.status, ended.errors);
    }
    return ended.errors;
}

void daemon_pause(test_daemon *daemon) {
    daemon->paused = true;
    daemon_signal(daemon, SIGSTOP);
    int status = 0;
    require(waitpid(daemon->process.id, &status, WUNTRACED) > 0 && WIFSTOPPED(status));
}

void daemon_resume(test_daemon *daemon) {
    daemon->paused = false;
    daemon_signal(daemon, SIGCONT);
}

sl_client *daemon_connect(const test_daemon *daemon) {
    sl_client_options options = {.address = daemon->address, .connect_timeout_ms = PATIENCE_MS};
    sl_client *client = NULL;
    sl_error error;
    assert_ok(sl_client_connect(&options, &client, &error), &error);
    return client;
}

outcome daemon_command(const test_daemon *daemon, const char *const *arguments, const char *input) {
    return process_run(WORDS(CLI_PROGRAM, "--server", daemon->address), arguments, input);
}

sl_batch *new_batch(const char *world) {
    sl_batch *batch = NULL;
    sl_error error;
    assert_ok(sl_batch_create(&batch, &error), &error);
    sl_batch_reset(batch, world);
    return batch;
}
