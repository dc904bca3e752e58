/* Clients on threads of their own, which check every answer. They expect the world "floor" to be
 * one level floor at a whole height, and a height to go with one hash alone. */
#ifndef TEST_LOAD_GENERATOR_H
#define TEST_LOAD_GENERATOR_H

#include <sightline/client.h>

#include <pthread.h>
#include <stdatomic.h>

enum {
    MOST_HEIGHTS = 128
};

typedef struct load_generator {
    const char *address;
    size_t client_count;
    int interval_ms; /* Between one client's requests. */
    size_t ground_count;
    size_t line_count;
    bool plays; /* Each request creates an instance, fills it and drops it. */

    atomic_size_t round_count; /* In each, every client has had one answer. */
    uint64_t hashes[MOST_HEIGHTS];

    /* Private. */
    pthread_t thread;
    atomic_bool stopping;
    _Atomic sl_status status;
    sl_error failure;
} load_generator;

void load_generator_start(load_generator *self);

/* Waits for that many more rounds. */
void load_generator_await(load_generator *self, size_t round_count);

/* Fails the test if any request failed or had a wrong answer. */
void load_generator_stop(load_generator *self);

#endif
