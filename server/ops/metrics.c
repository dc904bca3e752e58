#include "metrics.h"

#include "clock.h"

#include <stdlib.h>

enum {
    STALLED_MS = 30000
};

sl_metrics *sl_metrics_create(void) {
    sl_metrics *metrics = sl_allocate_lines(sizeof *metrics);
    if (metrics) {
        metrics->start_ms = sl_now_ms();
    }
    return metrics;
}

void sl_metrics_destroy(sl_metrics *metrics) {
    for (sl_counters *each = metrics ? metrics->threads : NULL; each;) {
        sl_counters *next = each->next;
        free(each);
        each = next;
    }
    free(metrics);
}

sl_counters *sl_metrics_add_thread(sl_metrics *metrics) {
    sl_counters *added = sl_allocate_lines(sizeof *added);
    if (added) {
        while (!atomic_compare_exchange_weak(&metrics->threads, &added->next, added)) {
        }
    }
    return added;
}

bool sl_metrics_all_alive(sl_metrics *metrics) {
    uint64_t now_ms = sl_now_ms();
    const sl_counters *each = metrics->threads;
    while (each && (each->heartbeat_ms == 0 || each->heartbeat_ms + STALLED_MS > now_ms)) {
        each = each->next;
    }
    return !each;
}

void sl_count_request(sl_counters *counters, uint64_t duration_ns) {
    size_t bucket = 0;
    while (bucket < SL_DURATION_BUCKETS - 1 && duration_ns > 1000 * sl_duration_bounds_us[bucket]) {
        bucket++;
    }
    sl_count(&counters->durations[bucket], 1);
    sl_count(&counters->duration_ns, duration_ns);
}
