/* What all of the daemon's threads share. */
#ifndef SL_HOST_H
#define SL_HOST_H

#include "ops/metrics.h"
#include "service/instances.h"
#include "service/tokens.h"
#include "service/uploads.h"

typedef struct sl_host {
    const sl_limits *limits;
    sl_registry *registry;
    sl_instances *instances;
    sl_uploads *uploads;
    struct sl_board *board;
    sl_metrics *metrics;
    sl_tokens *tokens; /* NULL lets every client do everything. Set it before any session begins. */
} sl_host;

/* It begins with no worlds and no tokens. The limits must outlive it. */
sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error);

/* Every service must have been destroyed. Accepts a host that failed to open. */
void sl_host_close(sl_host *host);

#endif
