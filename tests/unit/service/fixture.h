/* A service with one session and no socket, which serves the sample and is asked with batches. */
#ifndef TEST_SERVICE_FIXTURE_H
#define TEST_SERVICE_FIXTURE_H

#include "message.h"
#include "service/service.h"

#include <sightline/client.h>

#include <semaphore.h>

typedef struct fixture {
    sl_limits limits;
    sl_host host;
    sl_service *service;
    sl_session *session;
    sem_t woken;
    sl_buffer input;
    sl_buffer output;
    sl_arena arena;
    size_t suspension_count; /* Of the last request. */
} fixture;

/* The caller releases it. */
sl_world *load_sample_world(void);

/* A turn of 0 answers each request whole. With any other, it has three cores. Do not move it. */
void fixture_open(fixture *self, sl_world *world, uint64_t turn_ns);

void fixture_close(fixture *self);

sl_waker fixture_waker(fixture *self);

/* Empties both buffers, and puts the batch's request in the input. */
void fixture_put(fixture *self, const sl_batch *batch);

/* Steps until a request is answered or the session closes. It asserts nothing. */
sl_service_step fixture_work(fixture *self);

/* Decodes the output. Valid until the next call. */
const sl_wire_reply *fixture_reply(fixture *self);

/* All three. */
const sl_wire_reply *fixture_ask(fixture *self, const sl_batch *batch);

#endif
