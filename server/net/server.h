/* The listener: it accepts connections, spreads them over the workers, and handles signals. */
#ifndef SL_SERVER_H
#define SL_SERVER_H

#include "service/host.h"

enum {
    SL_MAX_THREADS = 256
};

typedef struct sl_server_options {
    const char *address;
    size_t thread_count; /* 0: one for each processor. */
} sl_server_options;

/* Serves until SIGTERM or SIGINT, then drains. It fails only if it cannot start. */
sl_status sl_server_run(const sl_server_options *options, const sl_host *host, sl_error *error);

#endif
