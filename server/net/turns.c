#include "turns.h"

enum {
    /* About a round trip on one machine, so a small request's time is doubled at worst. */
    SHORT_TURN_NS = 15000,
    LONG_TURN_NS = 250000,
    SMALL_REQUEST_NS = 100000,
    HURRY_MS = 1000,
};

bool sl_turns_must_hurry(const sl_connections *connections, const sl_connection *connection) {
    return uv_now(connections->turns.loop) < connections->hurry_until_ms &&
           !(connection && connection == connections->hurried);
}

uint64_t sl_turns_begin(sl_connections *connections, const sl_connection *connection) {
    uint64_t turn_ns = sl_turns_must_hurry(connections, connection) ? SHORT_TURN_NS : LONG_TURN_NS;
    sl_service_set_turn(connections->service, turn_ns);
    return turn_ns;
}

void sl_turns_note_request(sl_connection *connection, uint64_t duration_ns) {
    sl_connections *owner = connection->owner;
    if (duration_ns < SMALL_REQUEST_NS) {
        bool shared = owner->count > 1 && sl_turns_must_hurry(owner, connection);
        owner->hurried = shared ? NULL : connection;
        owner->hurry_until_ms = uv_now(owner->turns.loop) + HURRY_MS;
    }
}

static void on_turns(uv_idle_t *turns) {
    sl_connections *self = turns->data;
    if (self->queued_count == 0 && self->may_help) {
        sl_turns_begin(self, NULL);
        self->may_help = sl_service_help(self->service);
    }
    for (size_t left = self->queued_count; left > 0 && self->queued_count > 0; left--) {
        sl_connection *first = TAILQ_FIRST(&self->queue);
        sl_turns_dequeue(first);
        first->take_turn(first);
    }
    if (self->queued_count == 0 && !self->may_help) {
        uv_idle_stop(turns);
    }
}

void sl_turns_enqueue(sl_connection *connection) {
    sl_connections *owner = connection->owner;
    if (!connection->queued) {
        connection->queued = true;
        TAILQ_INSERT_TAIL(&owner->queue, connection, in_queue);
        owner->queued_count++;
        uv_idle_start(&owner->turns, on_turns);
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

static void wake_thread(void *handle) {
    uv_async_send(handle);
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
    self->may_help = true;
    uv_idle_start(&self->turns, on_turns);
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
        sl_service_offer_help(connections->service, (sl_waker){wake_thread, &connections->wake});
    }
    return failure;
}
