/* A real daemon on a free port of the loopback address, and its two clients. */
#ifndef TEST_DAEMON_H
#define TEST_DAEMON_H

#include "process.h"

#include <sightline/client.h>

extern const char sample_world[];

/* An OBJ file named wall.obj, for --up z: a floor at z = 0 over 0..10 by -2..2, a deck at z = 4
 * over it, and a wall at x = 5 up to z = 3. */
const char *wall_world(void);

typedef struct test_daemon {
    process process;
    char address[128];
    bool paused;
} test_daemon;

/* Returns once it listens. */
test_daemon daemon_start(const char *const *arguments);
test_daemon daemon_start_at(const char *address, const char *const *arguments);

/* Takes over a daemon that was started some other way, and waits until it listens. */
test_daemon daemon_await(process child);

/* Sends SIGTERM and requires exit status 0, which a sanitizer's finding would spoil. Returns the
 * log, valid as an outcome's texts are. */
const char *daemon_stop(test_daemon *daemon);

void daemon_signal(const test_daemon *daemon, int number);

/* While it is paused, the kernel still takes connections and bytes for it. */
void daemon_pause(test_daemon *daemon);
void daemon_resume(test_daemon *daemon);

sl_client *daemon_connect(const test_daemon *daemon);

/* Runs `sightline --server ADDRESS ARGUMENTS...`. `input` may be NULL. */
outcome daemon_command(const test_daemon *daemon, const char *const *arguments, const char *input);

/* An empty batch for the world, which may be NULL. */
sl_batch *new_batch(const char *world);

#endif
