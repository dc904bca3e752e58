#include "registry.h"

#include "array.h"
#include "fail.h"
#include "text.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_BYTES = 256 /* Leaves room in a message for the rest. */
};

struct sl_registry {
    const sl_limits *limits;
    _Atomic uint64_t world_bytes;
    _Atomic(sl_served_world *) ended;
    pthread_mutex_t lock; /* Guards the list. Nothing slow is done under it. */
    SL_ARRAY(sl_served_world *) worlds;
};

sl_served_world *sl_served_world_retain(sl_served_world *served) {
    atomic_fetch_add(&served->references, 1);
    return served;
}

void sl_served_world_release(sl_served_world *served) {
    if (served && atomic_fetch_sub(&served->references, 1) == 1) {
        sl_registry *registry = served->registry;
        atomic_fetch_sub(&registry->world_bytes, sl_world_bytes(served->world));
        served->next_ended = NULL;
        while (!atomic_compare_exchange_weak(&registry->ended, &served->next_ended, served)) {
        }
    }
}

void sl_registry_sweep(sl_registry *registry) {
    for (sl_served_world *each = atomic_exchange(&registry->ended, NULL); each;) {
        sl_served_world *next = each->next_ended;
        sl_world_release(each->world);
        free(each);
        each = next;
    }
}

uint64_t sl_registry_bytes(const sl_registry *registry) {
    return registry->world_bytes;
}

sl_status sl_name_check(const char *noun, const char *name, const sl_limits *limits,
                        sl_error *error) {
    if (!*name || !sl_text_is_valid(name)) {
        return SL_FAIL(error, SL_INVALID, "the %s's name is empty or not UTF-8", noun);
    }
    if (strlen(name) > limits->name_bytes) {
        return SL_FAIL(error, SL_LIMIT, "the %s's name passes the limit on names, %zu bytes", noun,
                       limits->name_bytes);
    }
    return SL_OK;
}

sl_registry *sl_registry_create(const sl_limits *limits) {
    sl_registry *registry = calloc(1, sizeof *registry);
    if (registry) {
        registry->limits = limits;
        pthread_mutex_init(&registry->lock, NULL);
    }
    return registry;
}

void sl_registry_destroy(sl_registry *registry) {
    if (registry) {
        for (size_t i = 0; i < registry->worlds.count; i++) {
            sl_served_world_release(registry->worlds.items[i]);
        }
        sl_registry_sweep(registry);
        free(registry->worlds.items);
        pthread_mutex_destroy(&registry->lock);
        free(registry);
    }
}

/* The number of worlds if none has the name. */
static size_t position_of(const sl_registry *registry, const char *name) {
    size_t i = 0;
    while (i < registry->worlds.count && strcmp(registry->worlds.items[i]->name, name) != 0) {
        i++;
    }
    return i;
}

/* Gives the world that had the name, to be released outside the lock. */
static sl_status place(sl_registry *registry, sl_served_world *served, bool replaces,
                       sl_served_world **old, sl_error *error) {
    const sl_limits *limits = registry->limits;
    size_t position = position_of(registry, served->name);
    sl_served_world *replaced =
        position < registry->worlds.count ? registry->worlds.items[position] : NULL;
    if (replaced && !replaces) {
        return SL_FAIL(error, SL_INVALID, "two worlds are named '%s'", served->name);
    }
    if (!replaced && position >= limits->worlds) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on worlds, %zu",
                       limits->worlds);
    }
    uint64_t bytes = sl_world_bytes(served->world);
    /* The old version counts too, since instances and requests may keep it. */
    uint64_t held_bytes = atomic_load(&registry->world_bytes);
    if (held_bytes + bytes > limits->world_bytes) {
        return SL_FAIL(error, SL_LIMIT,
                       "a world of %" PRIu64 " bytes, beside the %" PRIu64
                       " held, passes the limit on world memory, %zu bytes",
                       bytes, held_bytes, limits->world_bytes);
    }
    if (replaced) {
        registry->worlds.items[position] = served;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    } else if (!SL_PUSH(registry->worlds, served)) {
        return SL_FAIL_MEMORY(error);
    }
    sl_world_retain(served->world);
    atomic_fetch_add(&registry->world_bytes, bytes);
    *old = replaced;
    return SL_OK;
}

static sl_status serve(sl_registry *registry, const char *name, sl_world *world, bool replaces,
                       sl_error *error) {
    SL_TRY(sl_name_check("world", name, registry->limits, error));
    size_t name_bytes = strlen(name) + 1;
    sl_served_world *served = malloc(sizeof *served + name_bytes);
    if (!served) {
        return SL_FAIL_MEMORY(error);
    }
    served->world = world;
    served->registry = registry;
    atomic_init(&served->references, 1);
    memcpy(served->name, name, name_bytes);
    sl_served_world *old = NULL;
    pthread_mutex_lock(&registry->lock);
    sl_status status = place(registry, served, replaces, &old, error);
    pthread_mutex_unlock(&registry->lock);
    sl_served_world_release(old);
    sl_registry_sweep(registry);
    if (status != SL_OK) {
        free(served);
    }
    return status;
}

sl_status sl_registry_add(sl_registry *registry, const char *name, sl_world *world,
                          sl_error *error) {
    return serve(registry, name, world, false, error);
}

sl_status sl_registry_replace(sl_registry *registry, const char *name, sl_world *world,
                              sl_error *error) {
    return serve(registry, name, world, true, error);
}

static void list_names(const sl_registry *registry, char list[LISTED_BYTES]) {
    static const char more[] = ", ...";
    size_t used = 0;
    snprintf(list, LISTED_BYTES, "none");
    for (size_t i = 0; i < registry->worlds.count; i++) {
        const char *name = registry->worlds.items[i]->name;
        if (used + strlen(", ") + strlen(name) + sizeof more > LISTED_BYTES) {
            snprintf(list + used, LISTED_BYTES - used, "%s", i ? more : "...");
            return;
        }
        used += (size_t)snprintf(list + used, LISTED_BYTES - used, "%s%s", i ? ", " : "", name);
    }
}

static sl_status refuse_name(const sl_registry *registry, const char *name, sl_error *error) {
    char names[LISTED_BYTES];
    list_names(registry, names);
    if (!*name) {
        return SL_FAIL(error, SL_INVALID, "the request names no world; the daemon serves: %s",
                       names);
    }
    return SL_FAIL(error, SL_NOT_FOUND, "there is no world '%.200s'; the daemon serves: %s", name,
                   names);
}

sl_status sl_registry_remove(sl_registry *registry, const char *name, sl_error *error) {
    sl_served_world *old = NULL;
    pthread_mutex_lock(&registry->lock);
    size_t position = position_of(registry, name);
    sl_status status =
        position < registry->worlds.count ? SL_OK : refuse_name(registry, name, error);
    if (status == SL_OK) {
        sl_served_world **slot = &registry->worlds.items[position];
        old = *slot;
        memmove(slot, slot + 1, (--registry->worlds.count - position) * sizeof(sl_served_world *));
    }
    pthread_mutex_unlock(&registry->lock);
    sl_served_world_release(old);
    return status;
}

sl_status sl_registry_find(sl_registry *registry, const char *name, sl_served_world **served,
                           sl_error *error) {
    pthread_mutex_lock(&registry->lock);
    size_t position = !*name && registry->worlds.count == 1 ? 0 : position_of(registry, name);
    sl_status status =
        position < registry->worlds.count ? SL_OK : refuse_name(registry, name, error);
    if (status == SL_OK) {
        *served = sl_served_world_retain(registry->worlds.items[position]);
    }
    pthread_mutex_unlock(&registry->lock);
    return status;
}

sl_served_world **sl_registry_list(sl_registry *registry, sl_arena *arena, size_t *count) {
    pthread_mutex_lock(&registry->lock);
    *count = registry->worlds.count;
    sl_served_world **list = sl_arena_allocate(arena, *count, sizeof(sl_served_world *));
    for (size_t i = 0; list && i < *count; i++) {
        list[i] = sl_served_world_retain(registry->worlds.items[i]);
    }
    pthread_mutex_unlock(&registry->lock);
    return list;
}
