/* The protocol without sockets: frames of requests in, frames of replies out. */
#ifndef SL_SERVICE_H
#define SL_SERVICE_H

#include "buffer.h"
#include "service/limits.h"
#include "service/registry.h"

/* One thread's working memory. It keeps nothing between requests, so connections can share it. */
typedef struct sl_service sl_service;

/* The registry and the limits must outlive the service. */
sl_status sl_service_create(const sl_registry *registry, const sl_limits *limits,
                            sl_service **service, sl_error *error);

/* Accepts NULL. */
void sl_service_destroy(sl_service *service);

typedef enum sl_service_step {
    SL_STEP_ANSWERED,    /* One frame left the input, and its reply joined the output. */
    SL_STEP_NEEDS_INPUT, /* The input holds no whole frame. */
    SL_STEP_CLOSE,       /* Send the output, then close. The error says why. */
} sl_service_step;

sl_service_step sl_service_answer(sl_service *service, sl_buffer *input, sl_buffer *output,
                                  sl_error *error);

/* Appends the reply that tells a client why its connection is ending, if memory allows. */
void sl_service_write_closing(const sl_error *cause, sl_buffer *output);

#endif
