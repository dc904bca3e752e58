/* Every limit that the daemon states. A refusal names the one that was passed. */
#ifndef SL_LIMITS_H
#define SL_LIMITS_H

#include <stddef.h>
#include <stdint.h>

typedef struct sl_limits {
    /* For each request. */
    size_t frame_bytes;
    size_t decoded_bytes;
    size_t operations;
    size_t items; /* Lines, pairs and points asked about, and the rows of other results. */
    size_t reply_bytes;

    /* For each connection. */
    size_t unsent_bytes; /* With this much of its replies waiting, its requests wait too. */
    uint64_t turn_us;    /* After this long, its next request waits for the other connections. */

    size_t connections;
    uint64_t drain_ms; /* From SIGTERM until connections are closed, answered or not. */
} sl_limits;

static const sl_limits sl_default_limits = {
    .frame_bytes = 16 << 20,
    .decoded_bytes = 64 << 20,
    .operations = 1 << 14,
    .items = 1 << 22,
    .reply_bytes = 64 << 20,
    .unsent_bytes = 4 << 20,
    .turn_us = 250,
    .connections = 1 << 14,
    .drain_ms = 5000,
};

#endif
