/* The connection: requests out, and replies in to the batches that wait for them. */
#include "address.h"
#include "batch.h"
#include "fail.h"
#include "frame.h"
#include "socket.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    DEFAULT_CONNECT_TIMEOUT_MS = 5000,
    DEFAULT_REPLY_BYTES = 256 << 20,
    READ_BYTES = 64 << 10,
    ID_FIELD_BYTES = 11, /* A tag and a 64-bit varint. */
    /* A reply's decoded size over its limit. Columns take 1; a description's names take more. */
    DECODED_GROWTH = 4,
    DECODED_SLACK_BYTES = 16 << 20, /* For the structs of many small results. */
};

struct sl_client {
    int descriptor;
    size_t reply_bytes;
    sl_error failure; /* SL_OK while connected. */

    sl_buffer unsent;
    sl_buffer received;
    uint64_t sent_count; /* Requests are numbered from 1, and answered in order. */
    uint64_t answered_count;
    sl_batch_queue pending; /* Oldest first, without those that nobody waits for any more. */
    sl_arena dropped;       /* For the replies to those. */
    char address[];
};

sl_status sl_client_connect(const sl_client_options *options, sl_client **client, sl_error *error) {
    *client = NULL;
    sl_client_options chosen = options ? *options : (sl_client_options){0};
    const char *address = chosen.address ? chosen.address : SL_DEFAULT_ADDRESS;
    int timeout_ms =
        chosen.connect_timeout_ms ? chosen.connect_timeout_ms : DEFAULT_CONNECT_TIMEOUT_MS;
    int descriptor = -1;
    SL_TRY(sl_socket_connect(address, timeout_ms, &descriptor, error));
    size_t address_bytes = strlen(address) + 1;
    sl_client *created = calloc(1, sizeof *created + address_bytes);
    if (!created) {
        close(descriptor);
        return SL_FAIL_MEMORY(error);
    }
    created->descriptor = descriptor;
    created->reply_bytes = chosen.reply_bytes ? chosen.reply_bytes : DEFAULT_REPLY_BYTES;
    TAILQ_INIT(&created->pending);
    memcpy(created->address, address, address_bytes);
    *client = created;
    return SL_OK;
}

bool sl_client_connected(const sl_client *client) {
    return client->failure.status == SL_OK;
}

/* Every step reports into client->failure, and each public call ends here to pass that on. */
static sl_status settle(sl_client *client, sl_error *error) {
    if (sl_client_connected(client)) {
        return SL_OK;
    }
    for (sl_batch *batch; (batch = TAILQ_FIRST(&client->pending));) {
        batch->failure = client->failure;
        sl_batch_dequeue(batch);
    }
    return SL_FAIL(error, client->failure.status, "%s", client->failure.message);
}

void sl_client_destroy(sl_client *client) {
    if (client) {
        sl_error_set(&client->failure, SL_IO, "the client was destroyed before the reply came");
        settle(client, NULL);
        close(client->descriptor);
        sl_buffer_free(&client->unsent);
        sl_buffer_free(&client->received);
        sl_arena_free(&client->dropped);
        free(client);
    }
}

int sl_client_descriptor(const sl_client *client) {
    return client->descriptor;
}

unsigned sl_client_events(const sl_client *client) {
    if (!sl_client_connected(client)) {
        return 0;
    }
    return SL_EVENT_READ | (sl_buffer_size(&client->unsent) > 0 ? SL_EVENT_WRITE : 0U);
}

static size_t decoded_limit(const sl_client *client) {
    bool overflows = client->reply_bytes > (SIZE_MAX - DECODED_SLACK_BYTES) / DECODED_GROWTH;
    return overflows ? SIZE_MAX : DECODED_GROWTH * client->reply_bytes + DECODED_SLACK_BYTES;
}

static sl_status deliver(sl_client *client, const sl_frame *frame) {
    uint64_t id = ++client->answered_count;
    sl_batch *batch = TAILQ_FIRST(&client->pending);
    bool wanted = batch && batch->id == id;
    sl_arena *arena = wanted ? &batch->arena : &client->dropped;
    sl_arena_reset(arena);
    arena->limit_bytes = decoded_limit(client);
    ProtobufCMessage *message = NULL;
    SL_TRY(sl_message_decode(&sightline__v1__reply__descriptor, frame->message,
                             (size_t)frame->message_bytes, arena, &message, &client->failure));
    const sl_wire_reply *reply = (const sl_wire_reply *)message;
    if (reply->closing && reply->error) {
        return sl_error_from_wire(reply->error, &client->failure);
    }
    if (reply->id != id || id > client->sent_count) {
        return SL_FAIL(&client->failure, SL_PROTOCOL,
                       "%s sent a reply to request %" PRIu64 " out of turn", client->address,
                       reply->id);
    }
    if (wanted) {
        sl_batch_finish(batch, reply);
    }
    return SL_OK;
}

static sl_status deliver_whole_frames(sl_client *client) {
    for (;;) {
        sl_frame frame;
        switch (sl_frame_peek(&client->received, client->reply_bytes, &frame)) {
        case SL_FRAME_WHOLE:
            SL_TRY(deliver(client, &frame));
            sl_buffer_consume(&client->received, frame.frame_bytes);
            break;
        case SL_FRAME_PARTIAL:
            return SL_OK;
        case SL_FRAME_TOO_LONG:
            return SL_FAIL(&client->failure, SL_LIMIT,
                           "a reply of %" PRIu64 " bytes passes the client's reply_bytes, %zu",
                           frame.message_bytes, client->reply_bytes);
        case SL_FRAME_BAD_PREFIX:
            return SL_FAIL(&client->failure, SL_PROTOCOL, "%s sent something that is not a frame",
                           client->address);
        }
    }
}

/* Returns whether bytes came and the connection is still good. */
static bool receive_once(sl_client *client) {
    sl_buffer *received = &client->received;
    if (!sl_buffer_reserve(received, READ_BYTES)) {
        (void)SL_FAIL_MEMORY(&client->failure);
        return false;
    }
    ssize_t size = recv(client->descriptor, received->block + received->end,
                        received->capacity - received->end, MSG_DONTWAIT);
    if (size > 0) {
        received->end += (size_t)size;
        return deliver_whole_frames(client) == SL_OK;
    }
    if (size == 0) {
        sl_error_set(&client->failure, SL_IO, "%s closed the connection", client->address);
    } else if (errno != EAGAIN) {
        sl_socket_fail("cannot read from", client->address, errno, &client->failure);
    }
    return false;
}

static void receive_all(sl_client *client) {
    while (sl_client_connected(client) && receive_once(client)) {
    }
}

/* Returns the number of bytes that the socket took. */
static size_t transmit(sl_client *client, struct iovec *pieces, size_t count) {
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = count};
    ssize_t size = sendmsg(client->descriptor, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size >= 0 || errno == EAGAIN) {
        return size > 0 ? (size_t)size : 0;
    }
    /* The daemon may have answered earlier requests, or said why it hung up. */
    int number = errno;
    receive_all(client);
    if (sl_client_connected(client)) {
        sl_socket_fail("cannot write to", client->address, number, &client->failure);
    }
    return 0;
}

static void flush(sl_client *client) {
    size_t taken = 1;
    while (taken > 0 && (sl_client_events(client) & SL_EVENT_WRITE)) {
        struct iovec piece = {sl_buffer_front(&client->unsent), sl_buffer_size(&client->unsent)};
        taken = transmit(client, &piece, 1);
        sl_buffer_consume(&client->unsent, taken);
    }
}

/* Writes straight from the batch, and copies only what the socket does not take. */
static void write_request(sl_client *client, const sl_batch *batch) {
    sl_wire_request id_only = SIGHTLINE__V1__REQUEST__INIT;
    id_only.id = batch->id;
    uint8_t id[ID_FIELD_BYTES];
    size_t id_bytes = sightline__v1__request__pack(&id_only, id);
    size_t body_bytes = sl_buffer_size(&batch->request);
    uint8_t head[SL_FRAME_PREFIX_BYTES + ID_FIELD_BYTES];
    size_t prefix_bytes = sl_frame_write_prefix(head, (uint32_t)(id_bytes + body_bytes));
    memcpy(head + prefix_bytes, id, id_bytes);

    struct iovec pieces[] = {
        {head, prefix_bytes + id_bytes},
        {sl_buffer_front(&batch->request), body_bytes},
    };
    flush(client);
    size_t taken = sl_client_events(client) == SL_EVENT_READ ? transmit(client, pieces, 2) : 0;
    for (size_t i = 0; i < 2 && sl_client_connected(client); i++) {
        size_t skipped = taken < pieces[i].iov_len ? taken : pieces[i].iov_len;
        taken -= skipped;
        if (skipped < pieces[i].iov_len &&
            !sl_buffer_append(&client->unsent, (uint8_t *)pieces[i].iov_base + skipped,
                              pieces[i].iov_len - skipped)) {
            (void)SL_FAIL_MEMORY(&client->failure);
        }
    }
}

sl_status sl_client_send(sl_client *client, sl_batch *batch, sl_error *error) {
    if (sl_batch_pending(batch)) {
        return SL_FAIL(error, SL_INVALID, "the batch is already pending");
    }
    if (batch->build_error.status != SL_OK) {
        batch->reply = NULL;
        batch->failure = batch->build_error;
        return sl_batch_outcome(batch, error);
    }
    sl_batch_enqueue(batch, &client->pending, ++client->sent_count);
    write_request(client, batch);
    return settle(client, error);
}

sl_status sl_client_advance(sl_client *client, sl_error *error) {
    flush(client);
    receive_all(client);
    return settle(client, error);
}

sl_status sl_client_wait(sl_client *client, sl_batch *batch, int timeout_ms, sl_error *error) {
    if (sl_batch_pending(batch) && batch->queue != &client->pending) {
        return SL_FAIL(error, SL_INVALID, "the batch is pending on another client");
    }
    sl_deadline deadline = sl_deadline_after(timeout_ms);
    while (sl_batch_pending(batch)) {
        /* Reading while writing keeps a daemon that has stopped reading from deadlocking us. */
        short wanted = sl_client_events(client) & SL_EVENT_WRITE ? POLLIN | POLLOUT : POLLIN;
        int events = sl_socket_wait(client->descriptor, wanted, deadline);
        if (events < 0) {
            sl_socket_fail("cannot wait for", client->address, errno, &client->failure);
        } else if (events & ~POLLOUT) {
            while (receive_once(client) && sl_batch_pending(batch)) {
            }
        }
        if (events > 0 && (events & POLLOUT)) {
            flush(client);
        }
        settle(client, NULL);
        if (sl_batch_pending(batch) && sl_deadline_left_ms(deadline) == 0) {
            return SL_FAIL(error, SL_TIMEOUT, "%s did not answer within %d ms", client->address,
                           timeout_ms);
        }
    }
    return sl_batch_outcome(batch, error);
}

sl_status sl_client_call(sl_client *client, sl_batch *batch, int timeout_ms, sl_error *error) {
    SL_TRY(sl_client_send(client, batch, error));
    sl_error failure;
    sl_status status = sl_client_wait(client, batch, timeout_ms, &failure);
    if (status == SL_OK) {
        return SL_OK;
    }
    sl_batch_dequeue(batch);
    batch->failure = failure;
    return sl_batch_outcome(batch, error);
}
