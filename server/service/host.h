/* What all of the daemon's threads share. */
#ifndef SL_HOST_H
#define SL_HOST_H

#include "service/instances.h"
#include "service/uploads.h"

typedef struct sl_host {
    const sl_limits *limits;
    sl_registry *registry;
    sl_instances *instances;
    sl_uploads *uploads;
} sl_host;

/* It begins with no worlds. The limits must outlive it. */
sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error);

/* Every session must have been destroyed. Accepts a host that failed to open. */
void sl_host_close(sl_host *host);

#endif
