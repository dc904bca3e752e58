/* Connections on one loop: reading requests, taking turns to answer them, and writing replies. */
#ifndef SL_CONNECTION_H
#define SL_CONNECTION_H

#include "service/service.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

/* All but `count` and what `woken_lock` guards is for the loop's thread alone. */
typedef struct sl_connections {
    sl_service *service;
    const sl_limits *limits;
    LIST_HEAD(, sl_connection) all;
    TAILQ_HEAD(, sl_connection) waiting; /* For another turn. */
    size_t waiting_count;
    uv_idle_t turns;
    uv_timer_t drain_deadline;
    atomic_size_t count; /* Raised by whoever hands a socket over, and lowered when it closes. */

    size_t suspended_count; /* Whose requests wait for another thread. */
    uv_async_t wake;
    pthread_mutex_t woken_lock;
    TAILQ_HEAD(, sl_connection) woken; /* Those that can go on. */
} sl_connections;

/* Returns libuv's status. */
int sl_connections_init(sl_connections *connections, uv_loop_t *loop, sl_service *service,
                        const sl_limits *limits);

/* Takes over a connected socket, which `count` already includes. */
void sl_connections_adopt(sl_connections *connections, int descriptor);

/* Answers what has been received and closes every connection, within the limit on draining. Only
 * the set's own handles then remain, and they do not keep the loop running. */
void sl_connections_drain(sl_connections *connections);

#endif
