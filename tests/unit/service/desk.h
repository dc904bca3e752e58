/* A service with one session and no socket, which serves the sample and is asked with batches. */
#ifndef TEST_DESK_H
#define TEST_DESK_H

#include "message.h"
#include "service/service.h"

#include <sightline/client.h>

#include <semaphore.h>

typedef struct desk {
    sl_limits limits;
    sl_host host;
    sl_service *service;
    sl_session *session;
    sem_t woken;
    sl_buffer input;
    sl_buffer output;
    sl_arena arena;
    size_t yield_count;
} desk;

/* The caller releases it. */
sl_world *load_sample_world(void);

/* A turn of 0 answers each request whole. Do not move it afterwards. */
void desk_open(desk *self, sl_world *world, uint64_t turn_ns);
void desk_close(desk *self);

sl_waker desk_waker(desk *self);

/* Empties both buffers, and puts the batch's request in the input. */
void desk_put(desk *self, const sl_batch *batch);

/* Steps until a request is answered or the session closes. It asserts nothing. */
sl_service_step desk_work(desk *self);

/* Decodes the output. Valid until the next call. */
const sl_wire_reply *desk_reply(desk *self);

/* All three. */
const sl_wire_reply *desk_ask(desk *self, const sl_batch *batch);

#endif
