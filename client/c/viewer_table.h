/* The viewers that a client has asked about, by instance. The caller does the locking. */
#ifndef SL_VIEWER_TABLE_H
#define SL_VIEWER_TABLE_H

#include "id_set.h"
#include "set_operations.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct sl_viewer_key {
    uint64_t id;
    uint64_t operation_number; /* Each operation has sets of its own. */
} sl_viewer_key;

typedef struct sl_known_viewer {
    sl_viewer_key key;
    size_t references;  /* The table's, and those of batches. */
    uint64_t last_sent; /* Operations that name it are numbered from 1. */
    uint64_t last_read; /* When they are equal, the daemon's set is the user's. */
    uint64_t instance_id;
    sl_id_set sets[SL_MOST_SET_LISTS];
    UT_hash_handle hh;
} sl_known_viewer;

typedef struct sl_known_instance sl_known_instance;

/* These two add one if there is none, and give NULL when memory ran out. An empty table is NULL. */
sl_known_instance *sl_known_instance_find(sl_known_instance **table, const char *name);
sl_known_viewer *sl_known_viewer_find(sl_known_instance *instance, sl_viewer_key key);

void sl_known_viewer_release(sl_known_viewer *viewer);

/* The user's sets begin again from nothing, whether or not the daemon gets the request. */
void sl_known_viewer_forget(sl_known_instance *instance, sl_viewer_key key);
void sl_known_instance_reset(sl_known_instance *instance);

void sl_known_instance_remove(sl_known_instance **table, sl_known_instance *instance);

#endif
