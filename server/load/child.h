/* Reading a level file in a child process, within the limits on a reader's memory and time. */
#ifndef SL_CHILD_H
#define SL_CHILD_H

#include "arena.h"
#include "reader/records.h"
#include "service/limits.h"

#include <sightline/scene.h>

#include <stdatomic.h>

typedef struct sl_reading {
    const char *path;
    sl_file_options options;
    const sl_limits *limits;

    /* These may be NULL. */
    void (*opening)(void *context, const char *path); /* Each file that the reader looks for. */
    void *context;
    const atomic_bool *cancelled;
} sl_reading;

/* Blocks, and logs the progress of a long read. The scene lives in the arena, which is to be freed
 * whatever the outcome. */
sl_status sl_read_in_child(const sl_reading *reading, sl_arena *arena, sl_scene *scene,
                           sl_error *error);

#endif
