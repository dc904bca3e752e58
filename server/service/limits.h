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
    size_t work_steps; /* As sl_scratch_steps counts them. */
    size_t slow_ms;    /* One that takes longer is logged. */

    /* For each connection. */
    size_t unsent_bytes; /* With this much of its replies waiting, its requests wait too. */
    size_t frame_ms;     /* To send the rest of a frame, or the next slice of an upload. */
    size_t send_ms;      /* To read any of the replies that wait. */
    size_t token_ms;

    /* For each instance. */
    size_t movers;
    size_t viewers;

    /* For each upload. */
    size_t upload_bytes;
    size_t upload_decoded_bytes;
    size_t upload_faces; /* Triangles and planes. A mesh counts each time that it is used. */

    /* For each file. */
    size_t reader_bytes;
    size_t reader_ms;
    size_t watch_ms; /* For which a world's files must be still before it reloads by itself. */

    /* For the daemon. */
    size_t name_bytes; /* Of a world or an instance. */
    size_t worlds;
    size_t world_bytes; /* Of all, with those that only instances and requests still hold. */
    size_t instances;
    size_t instance_bytes; /* Once all together hold this much, none takes movers or viewers. */
    size_t uploads;        /* Being received or built. */
    size_t connections;
    size_t buffered_bytes; /* Of all connections: requests and replies on their way. */
    size_t drain_ms;       /* From SIGTERM until connections are closed, answered or not. */
} sl_limits;

/* For a process with plenty of memory. */
static const sl_limits sl_default_limits = {
    .frame_bytes = 16 << 20,
    .decoded_bytes = 64 << 20,
    .operations = 1 << 14,
    .items = 1 << 22,
    .reply_bytes = 64 << 20,
    .work_steps = 1000000000,
    .slow_ms = 100,
    .unsent_bytes = 4 << 20,
    .frame_ms = 30000,
    .send_ms = 30000,
    .token_ms = 5000,
    .movers = 1 << 16,
    .viewers = 1 << 12,
    .upload_bytes = 1 << 30,
    .upload_decoded_bytes = (size_t)3 << 30,
    .upload_faces = 1 << 24,
    .reader_bytes = (size_t)8 << 30,
    .reader_ms = 600000,
    .watch_ms = 2000,
    .name_bytes = 200,
    .worlds = 1 << 10,
    .world_bytes = (size_t)8 << 30,
    .instances = 1 << 14,
    .instance_bytes = (size_t)4 << 30,
    .uploads = 4,
    .connections = 1 << 14,
    .buffered_bytes = 160 << 20,
    .drain_ms = 5000,
};

#endif
