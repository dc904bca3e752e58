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

    /* For each instance. */
    size_t movers;
    size_t viewers;

    /* For each upload. */
    size_t upload_bytes;
    size_t upload_decoded_bytes;
    size_t upload_faces; /* Triangles and planes. A mesh counts each time that it is used. */

    /* For the daemon. */
    size_t name_bytes; /* Of a world or an instance. */
    size_t worlds;
    uint64_t world_bytes; /* Of all, with those that only instances and requests still hold. */
    size_t instances;
    uint64_t instance_bytes; /* Once all together hold this much, none takes movers or viewers. */
    size_t uploads;          /* Being received or built. */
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
    .movers = 1 << 16,
    .viewers = 1 << 12,
    .upload_bytes = 1 << 30,
    .upload_decoded_bytes = (size_t)3 << 30,
    .upload_faces = 1 << 24,
    .name_bytes = 200,
    .worlds = 1 << 10,
    .world_bytes = (uint64_t)8 << 30,
    .instances = 1 << 14,
    .instance_bytes = (uint64_t)4 << 30,
    .uploads = 4,
    .connections = 1 << 14,
    .drain_ms = 5000,
};

#endif
