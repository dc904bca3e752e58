/* What a daemon serves: named worlds, and named instances of them. */
#ifndef SIGHTLINE_SERVED_H
#define SIGHTLINE_SERVED_H

#include <sightline/base.h>

typedef struct sl_world_summary {
    const char *name;
    uint64_t hash;
    sl_axis up;
    size_t triangle_count;
    size_t object_count;
    size_t cluster_count;
    size_t portal_count;
    size_t tfrag_count;
} sl_world_summary;

typedef struct sl_worlds_result {
    const sl_world_summary *worlds;
    size_t count;
} sl_worlds_result;

/* Asks for a description that has only a run of the objects, and their keys. */
typedef struct sl_describe_part_query {
    size_t first_object;
    size_t object_count; /* 0, or more than remain: all that remain. */
} sl_describe_part_query;

/* With zeros, an instance ends when it is dropped or the connection that made it closes. */
typedef struct sl_lifetime {
    bool lasting;     /* It outlives that connection. */
    uint64_t idle_ms; /* A lasting one ends once no request has named it for this long. 0: never. */
} sl_lifetime;

typedef struct sl_instance_summary {
    const char *name;
    const char *world;
    uint64_t world_hash; /* Of the version that it was made on. */
    sl_lifetime lifetime;
    size_t shut_door_count;
    size_t mover_count;
    size_t viewer_count;
    size_t memory_bytes; /* Not counting its world's. */
} sl_instance_summary;

/* In the order of their names. */
typedef struct sl_instances_result {
    const sl_instance_summary *instances;
    size_t count;
} sl_instances_result;

/* The daemon's counters and gauges. */
typedef struct sl_stats_result {
    const char *const *names;
    const double *values;
    size_t count;
} sl_stats_result;

#endif
