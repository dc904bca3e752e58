/* The world hash and instance id that last answered a client under each name, so that it can tell
 * its caller of a change. */
#ifndef SL_VERSION_CACHE_H
#define SL_VERSION_CACHE_H

#include "batch.h"

/* One filled with zeros is empty. */
typedef struct sl_version_cache {
    struct sl_version *worlds;
    struct sl_version *instances;
} sl_version_cache;

/* Notes the reply of a batch, and returns sl_change bits. */
unsigned sl_version_cache_update(sl_version_cache *cache, const sl_batch *batch);

void sl_version_cache_free(sl_version_cache *cache);

#endif
