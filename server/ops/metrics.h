/* What the daemon counts. Any thread may read any of it. */
#ifndef SL_METRICS_H
#define SL_METRICS_H

#include "service/cache_line.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SL_COUNTED_KINDS = 64, /* Above every operation's number. */
    SL_COUNTED_CODES = 16, /* Above every status. */
    SL_DURATION_BUCKETS = 17,
};

/* Upper bounds. One more bucket takes the rest. */
static const uint64_t sl_duration_bounds_us[SL_DURATION_BUCKETS - 1] = {
    10,   25,    50,    100,   250,    500,    1000,   2500,
    5000, 10000, 25000, 50000, 100000, 250000, 500000, 1000000,
};

typedef _Atomic uint64_t sl_counter;

/* One thread's, so that counting takes no lock and threads do not fight over cache lines. */
typedef struct sl_counters {
    sl_counter durations[SL_DURATION_BUCKETS]; /* Requests. */
    sl_counter duration_ns;
    sl_counter received_bytes;
    sl_counter sent_bytes;
    sl_counter steps;
    sl_counter helps; /* Times that it joined an operation of another thread. */
    sl_counter slices;
    sl_counter helped_slices; /* Of those, the ones answered beside their task's own. */
    sl_counter heartbeat_ms;  /* When its loop last ran. 0 for a thread that has no loop. */
    sl_counter operations[SL_COUNTED_KINDS];
    sl_counter items[SL_COUNTED_KINDS];
    sl_counter errors[SL_COUNTED_CODES];
    struct sl_counters *next;
} sl_counters;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps counters on separate lines. */
typedef struct sl_metrics {
    uint64_t start_ms;
    _Atomic(sl_counters *) threads;
    atomic_bool ready; /* Listening, and not yet stopping. */
    atomic_size_t connections;
    /* Every request reads these two, and some write one of them. */
    _Alignas(SL_CACHE_LINE_BYTES) atomic_size_t buffered_bytes;
    _Alignas(SL_CACHE_LINE_BYTES) atomic_size_t long_requests;
    sl_counter accepted_connections;
    sl_counter refused_connections;
    sl_counter pauses; /* For room in the budget. */
    sl_counter reloads;
    sl_counter failed_reloads;
} sl_metrics;

/* NULL when memory ran out. */
sl_metrics *sl_metrics_create(void);

/* Accepts NULL. */
void sl_metrics_destroy(sl_metrics *metrics);

/* They last as long as the metrics. NULL when memory ran out. */
sl_counters *sl_metrics_add_thread(sl_metrics *metrics);

/* False if a thread's loop has stood still for half a minute. */
bool sl_metrics_all_alive(sl_metrics *metrics);

/* These are for the counters' own thread. */

static inline void sl_count(sl_counter *counter, uint64_t amount) {
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

void sl_count_request(sl_counters *counters, uint64_t duration_ns);

#endif
