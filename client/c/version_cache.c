#include "version_cache.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct sl_version {
    uint64_t world_hash;
    uint64_t instance_id;
    UT_hash_handle hh;
    char name[];
} version;

/* Adds an entry of zeros if there is none. NULL when memory ran out. */
static version *find(version **table, const sl_buffer *kept_name) {
    const char *name = sl_buffer_size(kept_name) ? (const char *)sl_buffer_front(kept_name) : "";
    unsigned length = (unsigned)strlen(name);
    version *found = NULL;
    HASH_FIND(hh, *table, name, length, found);
    if (found || !(found = calloc(1, sizeof *found + length))) {
        return found;
    }
    memcpy(found->name, name, length);
    HASH_ADD_KEYPTR(hh, *table, found->name, length, found);
    if (!found->hh.tbl) {
        free(found);
        return NULL;
    }
    return found;
}

static unsigned replace(version *old, uint64_t world_hash, uint64_t instance_id) {
    if (!old) {
        return 0;
    }
    unsigned changes =
        (old->world_hash && old->world_hash != world_hash ? SL_CHANGED_WORLD : 0U) |
        (old->instance_id && old->instance_id != instance_id ? SL_CHANGED_INSTANCE : 0U);
    old->world_hash = world_hash;
    old->instance_id = instance_id;
    return changes;
}

static bool drops_instance(const sl_wire_reply *reply) {
    for (size_t i = 0; i < reply->n_results; i++) {
        if (reply->results[i]->kind_case == SIGHTLINE__V1__RESULT__KIND_DROP_INSTANCE) {
            return true;
        }
    }
    return false;
}

unsigned sl_version_cache_update(sl_version_cache *cache, const sl_batch *batch) {
    const sl_wire_reply *reply = batch->reply;
    if (!reply || !reply->world_hash) {
        return 0;
    }
    /* An instance keeps its world through reloads, so only a new instance shows which version of
     * the world is served now. */
    bool uses_instance = sl_buffer_size(&batch->instance) > 0;
    unsigned changes = 0;
    if (!uses_instance || batch->creates_instance) {
        changes = replace(find(&cache->worlds, &batch->world), reply->world_hash, 0);
    }
    version *instance = uses_instance ? find(&cache->instances, &batch->instance) : NULL;
    unsigned instance_changes = replace(instance, reply->world_hash, reply->instance_id);
    if (instance && drops_instance(reply)) {
        HASH_DEL(cache->instances, instance);
        free(instance);
    }
    return batch->creates_instance ? changes : changes | instance_changes;
}

static void free_table(version **table) {
    version *each = *table;
    HASH_CLEAR(hh, *table);
    while (each) {
        version *next = each->hh.next;
        free(each);
        each = next;
    }
}

void sl_version_cache_free(sl_version_cache *cache) {
    free_table(&cache->worlds);
    free_table(&cache->instances);
}
