/* Volumes, which are liquids and triggers, and the keys that a level's file gives its parts. */
#ifndef SIGHTLINE_VOLUMES_H
#define SIGHTLINE_VOLUMES_H

#include <sightline/base.h>

#include <string.h>

/* The liquids are in order of harm. */
typedef enum sl_volume_kind {
    SL_VOLUME_NONE = 0,
    SL_VOLUME_WATER = 1,
    SL_VOLUME_SLIME = 2,
    SL_VOLUME_LAVA = 3,
    SL_VOLUME_TRIGGER = 4,
} sl_volume_kind;

typedef struct sl_volume_info {
    const char *name;
    sl_volume_kind kind;
    sl_box bounds;
    uint32_t first_triangle; /* Of the volumes' own triangles, which are numbered in order. */
    uint32_t triangle_count;
    float target[3]; /* Where a jump pad or teleporter leads. NaN if it has no target. */
} sl_volume_info;

/* Text for the game, such as a spawn point's angle. It changes no answer. */
typedef struct sl_key {
    const char *name;
    const char *value;
} sl_key;

/* One part's keys, in the order of its file. */
typedef struct sl_keys {
    const sl_key *keys;
    size_t count;
} sl_keys;

typedef struct sl_key_run {
    int32_t owner; /* An object or a volume. */
    uint32_t first;
    uint32_t count;
} sl_key_run;

/* Each part that has keys owns a run of them. Parts with the same keys have the same run. */
typedef struct sl_key_table {
    const sl_key_run *runs; /* By rising owner. */
    size_t run_count;
    const sl_key *keys;
    size_t count;
} sl_key_table;

/* How many of the runs belong to earlier owners. */
static inline size_t sl_key_runs_before(sl_key_table table, int32_t owner) {
    size_t first = 0;
    for (size_t end = table.run_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (table.runs[middle].owner < owner) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static inline sl_keys sl_keys_of(sl_key_table table, int32_t owner) {
    size_t index = sl_key_runs_before(table, owner);
    sl_keys own = {NULL, 0};
    if (index < table.run_count && table.runs[index].owner == owner) {
        own.keys = table.keys + table.runs[index].first;
        own.count = table.runs[index].count;
    }
    return own;
}

/* The value of one of an owner's keys, or NULL. */
static inline const char *sl_key_value(sl_key_table table, int32_t owner, const char *name) {
    sl_keys own = sl_keys_of(table, owner);
    for (size_t i = 0; i < own.count; i++) {
        if (strcmp(own.keys[i].name, name) == 0) {
            return own.keys[i].value;
        }
    }
    return NULL;
}

/* A run of the triangles that enclose the volumes, to draw them or write them out. */

typedef struct sl_volume_triangles_query {
    size_t first;
    size_t count; /* 0, or more than remain: all that remain. */
} sl_volume_triangles_query;

typedef struct sl_volume_triangles_result {
    size_t count;
    const float *vertices; /* Nine for each. */
} sl_volume_triangles_result;

#endif
