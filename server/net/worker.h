/* A loop and its service, which answer the connections handed to them. One of the pool's threads at
 * a time runs it. */
#ifndef SL_WORKER_H
#define SL_WORKER_H

#include "service/service.h"

#include <uv.h>

/* These are all for the one thread that starts it. */
typedef struct sl_worker sl_worker;

sl_status sl_worker_start(const sl_host *host, sl_worker **worker, sl_error *error);

size_t sl_worker_connection_count(const sl_worker *worker);

/* Takes over a connected socket, unless memory ran out. */
bool sl_worker_hand_over(sl_worker *worker, int descriptor);

/* Tells it to drain its connections and end. Nothing may be handed over after that. */
void sl_worker_stop(sl_worker *worker);

/* Waits for a stopped worker to end, and frees it. */
void sl_worker_join(sl_worker *worker);

/* Closes every handle left on a loop that has stopped, and then the loop. */
void sl_loop_finish(uv_loop_t *loop);

#endif
