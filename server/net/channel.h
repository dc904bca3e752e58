/* A connection's insides. channel.c has its socket and buffers, memory.c its share of the budget,
 * deadlines.c its time-outs, and connection.c decides what it does when. */
#ifndef SL_CHANNEL_H
#define SL_CHANNEL_H

#include "net/connection.h"

#define SL_UNLIMITED SIZE_MAX
#define SL_NEVER UINT64_MAX

typedef enum sl_channel_state {
    SL_SERVING,
    SL_FLUSHING,  /* Nothing more will be answered. Input is discarded from here on. */
    SL_LINGERING, /* Everything is written, and our side is shut. */
    SL_CLOSED,    /* Waiting for libuv to release the handles. */
} sl_channel_state;

/* A connection with its socket and buffers. The thread's scheduler, in turns.h, sees only `base`.
 */
typedef struct sl_channel {
    sl_connection base;
    int descriptor;
    uv_poll_t poll;
    int events; /* What `poll` is waiting for. */
    uv_timer_t timer;
    uint64_t timer_ms;   /* When it is due. */
    sl_session *session; /* NULL once nothing more will be answered. */

    sl_channel_state state;
    sl_service_step step; /* What the session last returned. */
    bool read_was_full;
    bool socket_is_full;
    bool client_finished;
    size_t bytes_to_accept; /* SL_UNLIMITED, until a drain or the end of the input. */
    sl_buffer input;
    sl_buffer output;
    sl_budget_account account;
    bool is_paused;    /* It waits for room in the budget. */
    bool has_room;     /* For its present or next request. */
    bool owes_padding; /* See hangup.c. */

    uint64_t state_ms;   /* When the state began. */
    uint64_t request_ms; /* When the request now being received or answered began. */
    uint64_t sent_ms;    /* When a write last made progress, or there was last nothing to write. */
    uint64_t turn_ms;
    uint64_t replied_ns; /* When its replies were sent, or 0 if input has come since. */
    bool is_back_to_back;
    uint64_t received_ms;
    uint64_t checked_ms;   /* When the socket was last asked about its client. */
    int kernel_held_bytes; /* Of its replies, at that time. */
} sl_channel;

static inline uint64_t sl_channel_now_ms(const sl_channel *self) {
    return uv_now(self->timer.loop);
}

static inline const sl_limits *sl_channel_limits(const sl_channel *self) {
    return self->base.owner->host->limits;
}

static inline bool sl_channel_is_backed_up(const sl_channel *self) {
    size_t bytes = sl_buffer_size(&self->output);
    return bytes >= sl_channel_limits(self)->unsent_bytes ||
           (self->socket_is_full && !self->has_room &&
            !sl_budget_allows(self->base.owner->host->budget, bytes));
}

static inline bool sl_channel_wants_input(const sl_channel *self) {
    if (self->state != SL_SERVING) {
        return !self->client_finished;
    }
    return self->bytes_to_accept > 0 && self->step == SL_STEP_NEEDS_INPUT && !self->is_paused &&
           !sl_channel_is_backed_up(self);
}

/* memory.c */

/* Gives back the room of buffers that are empty, or nearly. */
void sl_channel_trim(sl_channel *self);

/* Brings its account up to date, and pauses it if its request needs room. */
void sl_channel_count_memory(sl_channel *self);

/* Whether it may read more. If not, it is paused. */
bool sl_channel_finds_room_to_read(sl_channel *self);

/* Ends a pause, if its room has been granted. */
void sl_channel_resume(sl_channel *self);

/* After each request. */
void sl_channel_return_room(sl_channel *self);

/* Whether it holds or was promised memory that others are waiting for. */
bool sl_channel_is_in_the_way(const sl_channel *self);

/* channel.c */

/* Goes on to a later state, and so ends the session. */
void sl_channel_enter(sl_channel *self, sl_channel_state state);
void sl_channel_close(sl_channel *self);
void sl_connections_uncount(sl_connections *owner);

/* Logs and counts it. */
void sl_channel_report_closing(sl_channel *self, const sl_error *cause);

/* Stops serving. The client still gets the replies so far, and then the cause. */
void sl_channel_refuse(sl_channel *self, const sl_error *cause);

/* Each makes at most one system call, and may close the channel. */
void sl_channel_receive(sl_channel *self);
void sl_channel_discard_input(sl_channel *self);
void sl_channel_flush(sl_channel *self);

/* hangup.c */

/* For a long request: closes the channel if its client has gone, or begins to find out. */
void sl_channel_probe(sl_channel *self);

/* Comes before anything more is sent after that. False when memory ran out. */
bool sl_channel_pad_reply(sl_channel *self);

/* deadlines.c */

/* The timer is only ever brought forward, so a busy connection rarely touches it. */
void sl_channel_set_timer(sl_channel *self);

/* connection.c */

/* Every event ends here: send what can be sent, then choose what to wait for. */
void sl_channel_update(sl_channel *self);

#endif
