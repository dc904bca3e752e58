/* One socket: requests out, and replies in to the batches that wait for them. */
#include "link.h"

#include "fail.h"
#include "frame.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

enum {
    READ_BYTES = 64 << 10,
    OWN_FIELDS_BYTES = 33, /* The most for the fields that write_request adds. */
    /* A decoded reply may take this many times reply_bytes. Columns keep their size, but names
     * grow. */
    DECODED_GROWTH = 4,
    DECODED_SLACK_BYTES = 16 << 20, /* For the structs of many small results. */
};

static bool is_good(const sl_client *client) {
    return client->failure.status == SL_OK;
}

static size_t decoded_limit(const sl_client *client) {
    bool overflows = client->reply_bytes > (SIZE_MAX - DECODED_SLACK_BYTES) / DECODED_GROWTH;
    return overflows ? SIZE_MAX : DECODED_GROWTH * client->reply_bytes + DECODED_SLACK_BYTES;
}

static sl_status deliver(sl_client *client, const sl_frame *frame) {
    uint64_t id = client->answered_count + 1;
    sl_batch *batch = TAILQ_FIRST(&client->pending.batches);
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
    client->answered_count = id;
    if (wanted) {
        sl_batch_finish(batch, reply);
        batch->changes = sl_version_cache_update(&client->versions, batch);
        client->attempt_count = 0;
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

static bool receive(sl_client *client, int flags) {
    sl_buffer *received = &client->received;
    if (is_good(client) && !sl_buffer_reserve(received, READ_BYTES)) {
        (void)SL_FAIL_MEMORY(&client->failure);
    }
    if (!is_good(client)) {
        return false;
    }
    ssize_t size = recv(client->descriptor, received->block + received->end,
                        received->capacity - received->end, flags);
    if (size > 0) {
        received->end += (size_t)size;
        return deliver_whole_frames(client) == SL_OK;
    }
    if (size == 0) {
        sl_error_set(&client->failure, SL_IO, "%s closed the connection", client->address);
    } else if (errno != EAGAIN && errno != EINTR) {
        sl_socket_fail("cannot read from", client->address, errno, &client->failure);
    }
    return false;
}

bool sl_link_receive(sl_client *client) {
    return receive(client, MSG_DONTWAIT);
}

void sl_link_await(sl_client *client) {
    receive(client, 0);
}

/* Returns the number of bytes that the socket took. */
static size_t transmit(sl_client *client, struct iovec *parts, size_t count) {
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
    ssize_t size = sendmsg(client->descriptor, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size >= 0 || errno == EAGAIN) {
        return size > 0 ? (size_t)size : 0;
    }
    /* The daemon may have answered earlier requests, or said why it hung up. */
    int number = errno;
    while (sl_link_receive(client)) {
    }
    if (is_good(client)) {
        sl_socket_fail("cannot write to", client->address, number, &client->failure);
    }
    return 0;
}

/* Returns whether the socket has taken all of the last request. */
static bool write_unsent(sl_client *client) {
    size_t taken = 1;
    while (taken > 0 && is_good(client) && sl_buffer_size(&client->unsent) > 0) {
        struct iovec part = {sl_buffer_front(&client->unsent), sl_buffer_size(&client->unsent)};
        taken = transmit(client, &part, 1);
        sl_buffer_consume(&client->unsent, taken);
    }
    return is_good(client) && sl_buffer_size(&client->unsent) == 0;
}

/* Writes straight from the fields, and copies only what the socket does not take. */
static void write_request(sl_client *client, const sl_buffer *fields, const sl_set_steps *sets) {
    sl_wire_request own = SIGHTLINE__V1__REQUEST__INIT;
    own.id = ++client->sent_count;
    if (sets && sets->has_viewers) {
        own.whole_sets = sets->needs_whole_sets;
        own.client_id = client->id;
        own.connection_number = client->socket_count - 1;
    }
    uint8_t packed[OWN_FIELDS_BYTES];
    size_t own_bytes = sightline__v1__request__pack(&own, packed);
    size_t body_bytes = sl_buffer_size(fields);
    uint8_t head[SL_FRAME_PREFIX_BYTES + OWN_FIELDS_BYTES];
    size_t prefix_bytes = sl_frame_write_prefix(head, (uint32_t)(own_bytes + body_bytes));
    memcpy(head + prefix_bytes, packed, own_bytes);

    struct iovec parts[] = {
        {head, prefix_bytes + own_bytes},
        {sl_buffer_front(fields), body_bytes},
    };
    size_t taken = is_good(client) ? transmit(client, parts, 2) : 0;
    for (size_t i = 0; i < 2 && is_good(client); i++) {
        size_t skipped = taken < parts[i].iov_len ? taken : parts[i].iov_len;
        taken -= skipped;
        if (skipped < parts[i].iov_len &&
            !sl_buffer_append(&client->unsent, (uint8_t *)parts[i].iov_base + skipped,
                              parts[i].iov_len - skipped)) {
            (void)SL_FAIL_MEMORY(&client->failure);
        }
    }
}

void sl_link_start(sl_client *client) {
    struct timeval wait = {.tv_usec = 1000L * SL_READ_WAIT_MS};
    if (setsockopt(client->descriptor, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait) != 0 ||
        fcntl(client->descriptor, F_SETFL, 0) != 0) {
        sl_socket_fail("cannot set up the socket to", client->address, errno, &client->failure);
    }
    if (sl_buffer_size(&client->greeting) > 0) {
        write_request(client, &client->greeting, NULL);
    }
}

static void write_batch(sl_client *client, sl_batch *batch) {
    /* This one cannot be repeated, so it must not go to a daemon that has already hung up. */
    while (batch->changes_state && sl_link_receive(client)) {
    }
    if (!is_good(client)) {
        return;
    }
    client->pending.next_to_write = TAILQ_NEXT(batch, link);
    batch->transmitted = true;
    bool is_copy = batch->is_copy;
    batch->id = is_copy ? 0 : client->sent_count + 1;
    write_request(client, &batch->request, &batch->set_steps);
    if (is_copy) {
        sl_batch_drop_copy(batch);
    }
}

void sl_link_flush(sl_client *client) {
    /* Later changes must not take effect without one that could not be kept. */
    if (client->pending.out_of_memory && is_good(client)) {
        (void)SL_FAIL_MEMORY(&client->failure);
    }
    while (write_unsent(client) && client->pending.next_to_write) {
        write_batch(client, client->pending.next_to_write);
    }
}
