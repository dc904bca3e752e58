#include "acquaintance.h"

#include <string.h>

/* The buffer is an array of these, by rising key. */
typedef struct entry {
    uint64_t key;
    uint64_t world_hash;
    uint64_t instance_id;
} entry;

/* FNV-1a, with the lowest bit telling an instance from a world. */
static uint64_t key_of(const sl_buffer *name, bool is_instance) {
    uint64_t key = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < sl_buffer_size(name); i++) {
        key = (key ^ sl_buffer_front(name)[i]) * UINT64_C(0x100000001B3);
    }
    return key << 1 | is_instance;
}

/* Adds one of zeros if there is none. NULL when memory ran out. */
static entry *find(sl_buffer *known, uint64_t key) {
    size_t count = known->end / sizeof(entry);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        entry *candidate = (entry *)known->block + middle;
        if (candidate->key == key) {
            return candidate;
        }
        low = candidate->key < key ? middle + 1 : low;
        high = candidate->key < key ? high : middle;
    }
    if (!sl_buffer_reserve(known, sizeof(entry))) {
        return NULL;
    }
    entry *added = (entry *)known->block + low;
    memmove(added + 1, added, (count - low) * sizeof *added);
    known->end += sizeof *added;
    *added = (entry){.key = key};
    return added;
}

static void forget(sl_buffer *known, entry *gone) {
    known->end -= sizeof *gone;
    memmove(gone, gone + 1, (size_t)(known->block + known->end - (uint8_t *)gone));
}

static unsigned meet(entry *old, uint64_t world_hash, uint64_t instance_id) {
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

unsigned sl_acquaintance_update(sl_buffer *known, const sl_batch *batch) {
    const sl_wire_reply *reply = batch->reply;
    if (!reply || !reply->world_hash) {
        return 0;
    }
    /* An instance keeps its world through reloads, so only a new one says anything of the name. */
    bool uses_instance = sl_buffer_size(&batch->instance) > 0;
    unsigned changes = 0;
    if (!uses_instance || batch->creates_instance) {
        changes = meet(find(known, key_of(&batch->world, false)), reply->world_hash, 0);
    }
    entry *instance = uses_instance ? find(known, key_of(&batch->instance, true)) : NULL;
    unsigned instance_changes = meet(instance, reply->world_hash, reply->instance_id);
    if (instance && drops_instance(reply)) {
        forget(known, instance);
    }
    return batch->creates_instance ? changes : changes | instance_changes;
}
