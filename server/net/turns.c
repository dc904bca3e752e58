#include "turns.h"

#include "clock.h"
#include "net/connection.h"

enum {
    /* About two round trips on one machine, and twice what handing the loop over costs. */
    SHORT_TURN_NS = 40000,
    LONG_TURN_NS = 500000,
    SMALL_REQUEST_NS = 100000,
    CONTENDED_MS = 1000,
    TOLERATED_OVERRUNS = 1,
};

bool sl_turns_are_contended(const sl_connection *connection) {
    const sl_connections *owner = connection->owner;
    return owner->count > 1 && uv_now(owner->turns.loop) < owner->contended_until_ms &&
           connection != owner->sole_contender;
}

/* A game's tick often needs more than a short turn and less than a long one. Handing the loop over
 * would then add half to its cost, so a request gets a long turn unless its connection's have
 * lately outlasted them. */
uint64_t sl_turns_begin(sl_connection *connection) {
    const sl_connections *owner = connection->owner;
    bool is_contended = sl_turns_are_contended(connection);
    connection->has_long_turn =
        !is_contended || uv_now(owner->turns.loop) >= connection->short_until_ms;
    sl_turn turn = {connection->has_long_turn ? LONG_TURN_NS : SHORT_TURN_NS, owner->thread,
                    owner->successor};
    sl_service_set_turn(owner->service, turn);
    return is_contended ? SHORT_TURN_NS : LONG_TURN_NS;
}

static void note_hand_over(sl_connection *connection) {
    if (connection->has_long_turn && ++connection->overruns > TOLERATED_OVERRUNS) {
        connection->short_until_ms = uv_now(connection->owner->turns.loop) + CONTENDED_MS;
    }
}

void sl_turns_note_request(sl_connection *connection, uint64_t duration_ns) {
    sl_connections *owner = connection->owner;
    if (duration_ns > SHORT_TURN_NS) {
        connection->overruns = 0;
    }
    if (duration_ns < SMALL_REQUEST_NS) {
        bool shared = sl_turns_are_contended(connection);
        owner->sole_contender = shared ? NULL : connection;
        owner->contended_until_ms = uv_now(owner->turns.loop) + CONTENDED_MS;
        if (owner->host->metrics->long_requests > 0) {
            sl_thread_pool_favor_loops(owner->host->threads, sl_now_ns());
        }
    }
}

void sl_turns_expect_request(sl_connection *connection, uint64_t now_ns) {
    sl_connections *owner = connection->owner;
    /* Long requests have a better use for the processor. */
    if (owner->host->metrics->long_requests == 0 && sl_spinner_allows(&owner->spinner)) {
        owner->spin_end_ns = now_ns + SL_BACK_TO_BACK_NS;
    }
}

/* Returns false once the loop has nothing left to serve. */
static bool await_events(sl_connections *self) {
    uv_loop_t *loop = self->turns.loop;
    if (!self->spin_end_ns) {
        return uv_run(loop, UV_RUN_ONCE);
    }
    unsigned looks = 1;
    while (uv_run(loop, UV_RUN_NOWAIT) && self->queued_count == 0 &&
           sl_now_ns() < self->spin_end_ns) {
        looks++;
    }
    sl_spinner_report(&self->spinner, looks, sl_now_ns() < self->spin_end_ns);
    self->spin_end_ns = 0;
    return uv_loop_alive(loop);
}

static bool take_turns(sl_connections *self) {
    for (size_t left = self->queued_count; left > 0 && self->queued_count > 0; left--) {
        self->answered = TAILQ_FIRST(&self->queue);
        sl_turns_dequeue(self->answered);
        if (!sl_connection_take_turn(self->answered)) {
            return false;
        }
    }
    self->answered = NULL;
    if (self->queued_count == 0) {
        uv_idle_stop(&self->turns);
    }
    return true;
}

bool sl_turns_run(sl_connections *connections, sl_worker_context *thread) {
    connections->thread = thread;
    if (connections->answered) {
        note_hand_over(connections->answered);
        sl_connection_suspend(connections->answered);
        connections->answered = NULL;
    }
    while (await_events(connections)) {
        if (!take_turns(connections)) {
            return false;
        }
    }
    return true;
}

static void stay_awake(uv_idle_t *turns) {
    (void)turns;
}

void sl_turns_enqueue(sl_connection *connection) {
    sl_connections *owner = connection->owner;
    if (!connection->queued) {
        connection->queued = true;
        TAILQ_INSERT_TAIL(&owner->queue, connection, in_queue);
        owner->queued_count++;
        uv_idle_start(&owner->turns, stay_awake);
    }
}

void sl_turns_dequeue(sl_connection *connection) {
    if (connection->queued) {
        connection->queued = false;
        TAILQ_REMOVE(&connection->owner->queue, connection, in_queue);
        connection->owner->queued_count--;
    }
}

static void wake_connection(void *context) {
    sl_connection *connection = context;
    sl_connections *owner = connection->owner;
    pthread_mutex_lock(&owner->woken_lock);
    if (!connection->woken) {
        connection->woken = true;
        TAILQ_INSERT_TAIL(&owner->woken, connection, in_woken);
    }
    pthread_mutex_unlock(&owner->woken_lock);
    uv_async_send(&owner->wake);
}

sl_waker sl_turns_waker(sl_connection *connection) {
    return (sl_waker){wake_connection, connection};
}

void sl_turns_forget_waking(sl_connection *connection) {
    sl_connections *owner = connection->owner;
    pthread_mutex_lock(&owner->woken_lock);
    if (connection->woken) {
        connection->woken = false;
        TAILQ_REMOVE(&owner->woken, connection, in_woken);
    }
    pthread_mutex_unlock(&owner->woken_lock);
}

static void on_wake(uv_async_t *handle) {
    sl_connections *self = handle->data;
    pthread_mutex_lock(&self->woken_lock);
    for (sl_connection *each; (each = TAILQ_FIRST(&self->woken));) {
        TAILQ_REMOVE(&self->woken, each, in_woken);
        each->woken = false;
        sl_turns_enqueue(each);
    }
    pthread_mutex_unlock(&self->woken_lock);
}

int sl_turns_init(sl_connections *connections, uv_loop_t *loop) {
    connections->counters = sl_service_counters(connections->service);
    TAILQ_INIT(&connections->queue);
    TAILQ_INIT(&connections->woken);
    connections->woken_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    connections->turns.data = connections;
    connections->wake.data = connections;
    uv_idle_init(loop, &connections->turns);
    uv_unref((uv_handle_t *)&connections->turns);
    int failure = uv_async_init(loop, &connections->wake, on_wake);
    if (!failure) {
        uv_unref((uv_handle_t *)&connections->wake);
    }
    return failure;
}
