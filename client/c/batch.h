/* A batch's insides, shared by the operations and the connection. */
#ifndef SL_BATCH_H
#define SL_BATCH_H

#include "codec.h"
#include "viewer_sets.h"

#include <sightline/client.h>

#include <sys/queue.h>

/* A client's pending batches. Each is written straight from its own bytes when its turn comes, so
 * one that is given up before then costs nothing more. */
typedef struct sl_batch_queue {
    TAILQ_HEAD(, sl_batch) batches; /* Oldest first. */
    sl_batch *next_to_write;        /* NULL if the present socket has had them all. */
    size_t copy_bytes;              /* Of the copies that sl_batch_abandon has left. */
    bool out_of_memory;             /* A copy could not be made. */
} sl_batch_queue;

struct sl_batch {
    sl_buffer request;    /* Encoded, without its id. */
    sl_buffer operations; /* An array: what was asked, to check the results against. */
    sl_error build_error; /* SL_OK unless adding failed. */
    sl_buffer world;      /* The name with its NUL, or empty. */
    sl_buffer instance;   /* Likewise. */
    bool changes_state;   /* It has an operation that is not safe to repeat. */
    bool creates_instance;
    sl_set_steps set_steps;

    sl_batch_queue *queue; /* Of the client on which it is pending, or NULL. */
    TAILQ_ENTRY(sl_batch) link;
    uint64_t id;
    bool transmitted;
    bool is_copy;     /* The queue owns it, and nobody waits for its reply. */
    unsigned changes; /* sl_change */

    sl_arena query_arena; /* For encoding one operation. */
    sl_arena arena;       /* For the reply. */
    const sl_wire_reply *reply;
    sl_error failure; /* Why there is no reply. SL_OK if it was not sent or not waited for. */
};

/* The public functions for each operation are generated, and call these two. */

/* Encodes an operation, unless building has already failed, and returns its index. A NULL query has
 * every default. */
size_t sl_batch_add(sl_batch *batch, const sl_operation *operation, const void *query);

sl_status sl_batch_get(sl_batch *batch, size_t index, const sl_operation *operation, void *result,
                       sl_error *error);

/* For a caller that has a whole request, and reads `reply` itself. Its id and token are left out,
 * since those are the connection's. */
void sl_batch_take_request(sl_batch *batch, const sl_wire_request *request);

/* Forgets any reply, and makes it pending. */
void sl_batch_enqueue(sl_batch *batch, sl_batch_queue *queue);

/* Makes it no longer pending, if it was. */
void sl_batch_dequeue(sl_batch *batch);

/* The same, for one that its user has given up. If it changes something and has yet to be written,
 * a copy takes its place. */
void sl_batch_abandon(sl_batch *batch);

/* Takes such a copy out of its queue, and frees it. */
void sl_batch_drop_copy(sl_batch *copy);

/* Takes a reply that was decoded into the batch's arena. */
void sl_batch_finish(sl_batch *batch, const sl_wire_reply *reply);

/* SL_OK if the request was answered, else the reason why not. */
sl_status sl_batch_outcome(const sl_batch *batch, sl_error *error);

/* Never SL_OK. */
sl_status sl_error_from_wire(const sl_wire_error *wire, sl_error *error);

#endif
