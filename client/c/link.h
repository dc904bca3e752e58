/* A client's insides. link.c moves requests and replies over one socket, reconnect.c replaces a
 * socket that is lost, and client.c has the public calls. */
#ifndef SL_LINK_H
#define SL_LINK_H

#include "batch.h"
#include "socket.h"
#include "spinner.h"
#include "version_cache.h"

enum {
    SL_READ_WAIT_MS = 20
};

typedef enum sl_link_state {
    SL_LINK_UP,
    SL_LINK_CONNECTING,  /* Until `next_step`. */
    SL_LINK_BACKING_OFF, /* Likewise. */
    SL_LINK_DOWN,        /* Until there is something to send. */
} sl_link_state;

struct sl_client {
    char *address;
    sl_buffer greeting; /* The token's field, encoded, or nothing. */
    size_t reply_bytes;
    int connect_timeout_ms;
    int reconnect_ms;

    sl_batch_queue pending;
    sl_version_cache versions;
    sl_viewer_sets *viewer_sets;
    uint64_t id;      /* Random. */
    sl_arena dropped; /* For the replies that nobody waits for. */

    /* The present socket. */
    sl_link_state state;
    int descriptor;
    sl_error failure; /* Why it was lost. SL_OK while it is good. */
    sl_buffer unsent; /* The rest of one request. */
    sl_buffer received;
    uint64_t sent_count; /* Requests are numbered from 1, and answered in order. */
    uint64_t answered_count;
    uint64_t answered_ns; /* When a wait last ended. */
    uint64_t waited_ns;   /* How long it took. */
    bool is_back_to_back; /* The last batch was sent soon after it. */
    sl_spinner spinner;

    /* Reconnecting. */
    sl_addresses addresses;
    uint64_t socket_count;
    size_t attempt_count; /* Since a batch was last answered. */
    sl_deadline next_step;
    sl_deadline reconnect_deadline;
};

/* These are for a link that is up. They report into `failure`, and do nothing once it is set. */

void sl_link_start(sl_client *client); /* On a socket that has just connected. */
void sl_link_flush(sl_client *client); /* Writes pending batches until the socket is full. */

/* Reads once, and delivers whole replies. Returns whether more may be waiting. */
bool sl_link_receive(sl_client *client);

/* The same, but waits for up to about SL_READ_WAIT_MS. It saves the system call of a poll. */
void sl_link_await(sl_client *client);

/* reconnect.c. These never block. */

/* Deals with a failure, and takes any step that is due. Afterwards a link that is up is good. */
void sl_link_reconnect(sl_client *client);

/* Closes the socket, and fails every pending batch with `failure`. */
void sl_link_give_up(sl_client *client);

#endif
