/* Replacing a lost socket, and deciding which of its batches can be sent again. */
#include "fail.h"
#include "link.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    FIRST_DELAY_MS = 10,
    MOST_DOUBLINGS = 6,
};

static bool has_passed(sl_deadline deadline) {
    return sl_deadline_left_ms(deadline) == 0;
}

static sl_deadline earlier(sl_deadline a, sl_deadline b) {
    return a < b ? a : b;
}

static void close_socket(sl_client *client) {
    if (client->descriptor >= 0) {
        close(client->descriptor);
    }
    client->descriptor = -1;
    client->state = SL_LINK_DOWN;
    client->sent_count = client->answered_count = 0;
    client->pending.next_to_write = TAILQ_FIRST(&client->pending.batches);
    sl_buffer_truncate(&client->unsent, 0);
    sl_buffer_truncate(&client->received, 0);
}

void sl_link_give_up(sl_client *client) {
    close_socket(client);
    client->attempt_count = 0;
    client->pending.out_of_memory = false;
    for (sl_batch *batch; (batch = TAILQ_FIRST(&client->pending.batches));) {
        batch->failure = client->failure;
        if (batch->is_copy) {
            sl_batch_drop_copy(batch);
        } else {
            sl_batch_dequeue(batch);
        }
    }
}

/* Fails the batches that must not be sent again: one that caused the loss, which would end the next
 * connection too, and those that may already have changed something. */
static void fail_unrepeatable(sl_client *client) {
    const sl_error *cause = &client->failure;
    bool has_bad_request = cause->status != SL_IO && cause->status != SL_TIMEOUT;
    for (sl_batch *batch = TAILQ_FIRST(&client->pending.batches), *next; batch; batch = next) {
        next = TAILQ_NEXT(batch, link);
        bool is_bad = has_bad_request && batch->id == client->answered_count + 1;
        batch->id = 0;
        if (is_bad) {
            batch->failure = *cause;
            sl_batch_dequeue(batch);
        } else if (batch->transmitted && batch->changes_state) {
            sl_error_set(&batch->failure, SL_IO,
                         "%.400s; the batch may or may not have taken effect", cause->message);
            sl_batch_dequeue(batch);
        }
    }
}

/* The first attempt is at once. Delays then double, and are shortened at random by up to a half, so
 * that the clients of a daemon that has gone do not all come back together. */
static void back_off(sl_client *client) {
    size_t attempts = client->attempt_count;
    if (attempts == 0) {
        client->reconnect_deadline = sl_deadline_after(client->reconnect_ms);
    }
    int delay_ms =
        attempts ? FIRST_DELAY_MS << (attempts < MOST_DOUBLINGS ? attempts : MOST_DOUBLINGS) : 0;
    delay_ms -= (int)(sl_deadline_after(0) / 1000 % (delay_ms / 2 + 1));
    client->next_step = earlier(sl_deadline_after(delay_ms), client->reconnect_deadline);
    client->state = SL_LINK_BACKING_OFF;
}

static void recover(sl_client *client) {
    bool gives_up = client->reconnect_ms < 0 || client->failure.status == SL_DENIED ||
                    client->pending.out_of_memory ||
                    (client->attempt_count > 0 && has_passed(client->reconnect_deadline));
    if (client->failure.status != SL_DENIED) {
        fail_unrepeatable(client);
    }
    if (gives_up || TAILQ_EMPTY(&client->pending.batches)) {
        sl_link_give_up(client);
    } else {
        close_socket(client);
        back_off(client);
    }
}

static void begin_attempt(sl_client *client) {
    const sl_address *address =
        &client->addresses.items[client->attempt_count++ % client->addresses.count];
    client->failure.status = SL_OK;
    client->state = SL_LINK_CONNECTING;
    client->next_step = sl_deadline_after(client->connect_timeout_ms);
    int failure = sl_socket_begin(address, &client->descriptor);
    client->socket_count += !failure;
    if (failure) {
        sl_socket_fail("cannot connect to", client->address, failure, &client->failure);
    }
}

static void finish_attempt(sl_client *client) {
    bool is_decided = sl_socket_wait(client->descriptor, POLLOUT, 0) > 0;
    if (!is_decided && !has_passed(client->next_step)) {
        return;
    }
    int failure = is_decided ? sl_socket_outcome(client->descriptor) : ETIMEDOUT;
    if (failure) {
        sl_socket_fail("cannot connect to", client->address, failure, &client->failure);
        return;
    }
    client->state = SL_LINK_UP;
    sl_link_start(client);
    sl_link_flush(client);
}

static bool has_failed(const sl_client *client) {
    return client->failure.status != SL_OK &&
           (client->state == SL_LINK_UP || client->state == SL_LINK_CONNECTING);
}

void sl_link_reconnect(sl_client *client) {
    if (has_failed(client)) {
        recover(client);
    } else if (client->state == SL_LINK_DOWN && client->reconnect_ms < 0) {
        sl_link_give_up(client);
    } else if (client->state == SL_LINK_DOWN && !TAILQ_EMPTY(&client->pending.batches)) {
        back_off(client);
    }
    if (client->state == SL_LINK_BACKING_OFF && has_passed(client->next_step)) {
        begin_attempt(client);
    }
    if (client->state == SL_LINK_CONNECTING && !has_failed(client)) {
        finish_attempt(client);
    }
    if (has_failed(client)) {
        recover(client);
    }
}
