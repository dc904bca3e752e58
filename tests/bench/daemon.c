#include "bench/daemon.h"

#include "spinner.h"

#include "bench/measure.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 60000
};

bench_daemon daemon_start(const char *level_path, size_t thread_count) {
    char threads[24];
    snprintf(threads, sizeof threads, "%zu", thread_count);
    int ends[2];
    bench_daemon daemon = {.id = pipe(ends) == 0 ? fork() : -1};
    if (daemon.id < 0) {
        quit("cannot start a process");
    }
    if (daemon.id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDERR_FILENO);
        execl(DAEMON_PROGRAM, DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--threads", threads,
              "--log-level", "error", "--", level_path, NULL);
        _exit(1);
    }
    close(ends[1]);
    daemon.log = fdopen(ends[0], "r");
    char line[1024] = "";
    const char *found =
        daemon.log && fgets(line, sizeof line, daemon.log) ? strstr(line, "listening") : NULL;
    if (!found || sscanf(found, "listening on %127s", daemon.address) != 1) {
        quit("%s did not start: %s", DAEMON_PROGRAM, line);
    }
    return daemon;
}

size_t daemon_stop(bench_daemon *daemon) {
    kill(daemon->id, SIGTERM);
    struct rusage usage = {0};
    wait4(daemon->id, NULL, 0, &usage);
    fclose(daemon->log);
    return (size_t)usage.ru_maxrss << 10;
}

void daemon_let_sleep(void) {
    nanosleep(&(struct timespec){.tv_nsec = 3 * SL_BACK_TO_BACK_NS}, NULL);
}

double daemon_cpu_ns(const bench_daemon *daemon) {
    /* The kernel brings another process's time up to date only when that stops running. */
    daemon_let_sleep();
    clockid_t clock;
    if (clock_getcpuclockid(daemon->id, &clock) != 0) {
        quit("cannot read the daemon's CPU time");
    }
    return clock_ns(clock);
}

sl_client *daemon_connect(const bench_daemon *daemon) {
    sl_client_options options = {.address = daemon->address, .reconnect_ms = -1};
    sl_client *client = NULL;
    sl_error error;
    must(sl_client_connect(&options, &client, &error), &error);
    return client;
}

sl_batch *batch_new(void) {
    sl_batch *batch = NULL;
    sl_error error;
    must(sl_batch_create(&batch, &error), &error);
    return batch;
}

void batch_call(sl_client *client, sl_batch *batch) {
    sl_error error;
    must(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
}
