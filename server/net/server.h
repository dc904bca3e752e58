/* The main thread's loop: it accepts connections, spreads them over the workers, and waits for the
 * signal to stop. */
#ifndef SL_SERVER_H
#define SL_SERVER_H

#include "address.h"
#include "service/host.h"

enum {
    SL_MAX_THREADS = 256
};

typedef struct sl_server sl_server;

/* Destroy the server even if this fails. */
sl_status sl_server_start(const sl_addresses *addresses, size_t thread_count, const sl_host *host,
                          sl_server **server, sl_error *error);

/* Serves until SIGTERM or SIGINT. */
void sl_server_run(sl_server *server);

/* Accepts NULL. Answers what has been received first, within the limit on draining. */
void sl_server_destroy(sl_server *server);

#endif
