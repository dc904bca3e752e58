/* The connections of one loop, and whose turn it is.
 *
 * A connection with work left joins a queue, and each time round the loop every one in it gets a
 * turn. Turns are taken between runs of libuv, and never in its callbacks, so that a thread can
 * hand the loop to another in the middle of a request. */
#ifndef SL_TURNS_H
#define SL_TURNS_H

#include "service/service.h"
#include "spinner.h"

#include <pthread.h>
#include <sys/queue.h>
#include <uv.h>

/* What the scheduler needs of a connection. The rest is in channel.h. */
typedef struct sl_connection {
    struct sl_connections *owner;
    LIST_ENTRY(sl_connection) in_all;
    TAILQ_ENTRY(sl_connection) in_queue;
    TAILQ_ENTRY(sl_connection) in_woken;
    bool queued;
    bool woken; /* Under the owner's lock. */
    bool has_long_turn;
    unsigned overruns;       /* Of long turns, since a request last needed one and fitted it. */
    uint64_t short_until_ms; /* Its requests get short turns until then, if others are waiting. */
} sl_connection;

/* All but `count` and what `woken_lock` guards is for the thread that has the loop. */
typedef struct sl_connections {
    const sl_host *host;
    sl_service *service;
    sl_counters *counters;
    LIST_HEAD(, sl_connection) all;
    atomic_size_t count; /* Raised by whoever hands a socket over, and lowered when it closes. */
    sl_worker_context *thread;
    sl_job *successor;       /* Goes on with the loop on another thread. */
    sl_connection *answered; /* During a turn, and until the successor has started. */

    TAILQ_HEAD(, sl_connection) queue;
    size_t queued_count;
    uv_idle_t turns;                     /* Keeps the loop from sleeping while any is queued. */
    uint64_t contended_until_ms;         /* A while after the last small request. */
    const sl_connection *sole_contender; /* The sender of those, if there was only one. */

    uv_async_t wake;
    sl_spinner spinner;
    uint64_t spin_end_ns; /* 0 unless the loop is spinning. */

    pthread_mutex_t woken_lock;
    TAILQ_HEAD(, sl_connection) woken;
} sl_connections;

/* Begin with zeros, the host, the service and the successor. Returns libuv's status. The set's own
 * handles do not keep the loop running. */
int sl_turns_init(sl_connections *connections, uv_loop_t *loop);

void sl_turns_enqueue(sl_connection *connection);
void sl_turns_dequeue(sl_connection *connection);

/* Runs libuv and the turns until the last connection has closed. False if the thread has handed the
 * loop over, and must no longer touch it. */
bool sl_turns_run(sl_connections *connections, sl_worker_context *thread);

/* Any thread may call it, to enqueue the connection. */
sl_waker sl_turns_waker(sl_connection *connection);

/* Cancels a wake-up that has yet to take effect. Call it once the waker can no longer be called. */
void sl_turns_forget_waking(sl_connection *connection);

/* Turns are long, which is efficient, unless another client has lately sent a small request and so
 * may be kept waiting. */
bool sl_turns_are_contended(const sl_connection *connection);

/* Sets the time for which a request may keep the loop. Returns the time within which the connection
 * may begin further ones. */
uint64_t sl_turns_begin(sl_connection *connection);

/* Notes a request that was answered in one turn. */
void sl_turns_note_request(sl_connection *connection, uint64_t duration_ns);

/* Spins for the next input of a client whose requests come back to back. */
void sl_turns_expect_request(sl_connection *connection, uint64_t now_ns);

#endif
