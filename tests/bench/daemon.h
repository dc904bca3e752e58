/* A real daemon process that serves one level, on a free port of the loopback address. */
#ifndef BENCH_DAEMON_H
#define BENCH_DAEMON_H

#include <sightline/client.h>

#include <stdio.h>
#include <sys/types.h>

typedef struct bench_daemon {
    pid_t id;
    FILE *log;
    char address[128];
} bench_daemon;

/* Returns once it listens. It ends with the benchmark, at the latest. */
bench_daemon daemon_start(const char *level_path, size_t thread_count);

/* Returns the most memory that it, or its reader, held at one time, in bytes. */
size_t daemon_stop(bench_daemon *daemon);

/* What all its threads have used so far, in the kernel too. */
double daemon_cpu_ns(const bench_daemon *daemon);

/* Pauses as a client does between ticks, so that neither end spins for the next request. */
void daemon_let_sleep(void);

sl_client *daemon_connect(const bench_daemon *daemon);

/* Empty, and for the only world. */
sl_batch *batch_new(void);

/* Sends the batch and waits for its reply. */
void batch_call(sl_client *client, sl_batch *batch);

#endif
