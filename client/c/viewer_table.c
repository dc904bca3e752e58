#include "viewer_table.h"

enum {
    /* Instances can end without this client's knowledge, so the least recently used one goes. */
    MOST_INSTANCES = 4096
};

struct sl_known_instance {
    sl_known_viewer *viewers;
    bool has_forgotten; /* So the daemon may have a set for a viewer that is new here. */
    UT_hash_handle hh;
    char name[];
};

void sl_known_viewer_release(sl_known_viewer *viewer) {
    if (--viewer->references == 0) {
        for (size_t i = 0; i < SL_MOST_SET_LISTS; i++) {
            free(viewer->sets[i].items);
        }
        free(viewer);
    }
}

sl_known_viewer *sl_known_viewer_find(sl_known_instance *instance, sl_viewer_key key) {
    sl_known_viewer *found = NULL;
    HASH_FIND(hh, instance->viewers, &key, sizeof key, found);
    if (found || !(found = malloc(sizeof *found))) {
        return found;
    }
    *found = (sl_known_viewer){.key = key, .references = 1, .last_sent = instance->has_forgotten};
    HASH_ADD(hh, instance->viewers, key, sizeof key, found);
    if (!found->hh.tbl) {
        free(found);
        return NULL;
    }
    return found;
}

void sl_known_viewer_forget(sl_known_instance *instance, sl_viewer_key key) {
    sl_known_viewer *found = NULL;
    HASH_FIND(hh, instance->viewers, &key, sizeof key, found);
    if (found) {
        HASH_DEL(instance->viewers, found);
        sl_known_viewer_release(found);
    }
    instance->has_forgotten = true;
}

void sl_known_instance_reset(sl_known_instance *instance) {
    sl_known_viewer *each = instance->viewers;
    HASH_CLEAR(hh, instance->viewers);
    while (each) {
        sl_known_viewer *next = each->hh.next;
        sl_known_viewer_release(each);
        each = next;
    }
    instance->has_forgotten = true;
}

void sl_known_instance_remove(sl_known_instance **table, sl_known_instance *instance) {
    sl_known_instance_reset(instance);
    HASH_DEL(*table, instance);
    free(instance);
}

sl_known_instance *sl_known_instance_find(sl_known_instance **table, const char *name) {
    unsigned length = (unsigned)strlen(name);
    sl_known_instance *found = NULL;
    HASH_FIND(hh, *table, name, length, found);
    if (found && !found->hh.next) {
        return found;
    }
    if (found) {
        HASH_DEL(*table, found); /* To be added again, as the newest. */
    } else if ((found = calloc(1, sizeof *found + length))) {
        memcpy(found->name, name, length);
    } else {
        return NULL;
    }
    if (HASH_COUNT(*table) == MOST_INSTANCES) {
        sl_known_instance_remove(table, *table);
    }
    HASH_ADD_KEYPTR(hh, *table, found->name, length, found);
    if (!found->hh.tbl) {
        sl_known_instance_reset(found);
        free(found);
        return NULL;
    }
    return found;
}
