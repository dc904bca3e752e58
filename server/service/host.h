/* What all of the daemon's threads share. */
#ifndef SL_HOST_H
#define SL_HOST_H

#include "ops/metrics.h"
#include "service/budget.h"
#include "service/instances.h"
#include "service/tokens.h"
#include "service/uploads.h"

typedef struct sl_host {
    const sl_limits *limits;
    sl_registry *registry;
    sl_instances *instances;
    sl_uploads *uploads;
    sl_metrics *metrics;
    sl_budget *budget;

    /* Set these before any session begins. */
    sl_tokens *tokens;              /* NULL lets every client do everything. */
    struct sl_thread_pool *threads; /* With NULL, no request ever gives way. */
} sl_host;

/* It begins with no worlds, tokens or compute threads. The limits must outlive it. */
sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error);

/* Call it before any session begins. */
sl_status sl_host_start_threads(sl_host *host, size_t core_count, sl_error *error);

/* Every service must have been destroyed. Accepts a host that failed to open. */
void sl_host_close(sl_host *host);

#endif
