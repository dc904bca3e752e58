/* The HTTP endpoint for metrics and health checks, on a thread of its own. */
#ifndef SL_MONITOR_H
#define SL_MONITOR_H

#include "service/host.h"

typedef struct MHD_Daemon sl_monitor;

enum {
    SL_MONITOR_CONNECTIONS = 16
};

/* Takes over a listening socket. The host must outlive it. */
sl_status sl_monitor_start(int listener, const sl_host *host, sl_monitor **monitor,
                           sl_error *error);

/* Accepts NULL. */
void sl_monitor_stop(sl_monitor *monitor);

#endif
