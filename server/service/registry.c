#include "registry.h"

#include "array.h"
#include "fail.h"
#include "text.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_BYTES = 256, /* Leaves room in a message for the rest. */
    STRIPES = 32,       /* Processors beyond these share. */
};

typedef struct sl_world_version {
    sl_served_world stripes[STRIPES];
    sl_world *world;
    sl_registry *registry;
    atomic_size_t used_stripes; /* Those that have references. The registry holds one to each. */
    _Atomic uint64_t bytes;     /* Its share of the registry's count. */
    struct sl_world_version *next_ended;
    char name[];
} version;

struct sl_registry {
    /* Any one lets a thread read the list, and changing it takes all. Nothing slow is done under
     * them. */
    struct {
        _Alignas(SL_CACHE_LINE_BYTES) pthread_mutex_t mutex;
    } locks[STRIPES];
    SL_ARRAY(version *) worlds;
    const sl_limits *limits;
    _Atomic uint64_t world_bytes;
    _Atomic(version *) ended;
};

static size_t own_stripe(void) {
    return (unsigned)sched_getcpu() % STRIPES;
}

static pthread_mutex_t *lock_to_read(sl_registry *registry) {
    pthread_mutex_t *mutex = &registry->locks[own_stripe()].mutex;
    pthread_mutex_lock(mutex);
    return mutex;
}

static void lock_to_write(sl_registry *registry) {
    for (size_t i = 0; i < STRIPES; i++) {
        pthread_mutex_lock(&registry->locks[i].mutex);
    }
}

static void unlock_after_writing(sl_registry *registry) {
    for (size_t i = 0; i < STRIPES; i++) {
        pthread_mutex_unlock(&registry->locks[i].mutex);
    }
}

/* The caller has a reference of some stripe, or the registry's lock. */
static sl_served_world *retain(version *held) {
    sl_served_world *own = &held->stripes[own_stripe()];
    /* The stripe is counted before its first reference can be seen, and so before its release. */
    size_t references = own->references;
    while (references > 0) {
        if (atomic_compare_exchange_weak(&own->references, &references, references + 1)) {
            return own;
        }
    }
    held->used_stripes++;
    if (own->references++ > 0) {
        held->used_stripes--;
    }
    return own;
}

sl_served_world *sl_served_world_retain(sl_served_world *served) {
    return retain(served->version);
}

void sl_served_world_release(sl_served_world *served) {
    version *held = served ? served->version : NULL;
    if (held && served->references-- == 1 && held->used_stripes-- == 1) {
        sl_registry *registry = held->registry;
        atomic_fetch_sub(&registry->world_bytes, held->bytes);
        held->next_ended = NULL;
        while (!atomic_compare_exchange_weak(&registry->ended, &held->next_ended, held)) {
        }
    }
}

/* Gives up the registry's references. Accepts NULL. */
static void retire(version *old) {
    for (size_t i = 0; old && i < STRIPES; i++) {
        sl_served_world_release(&old->stripes[i]);
    }
}

void sl_registry_sweep(sl_registry *registry) {
    for (version *each = atomic_exchange(&registry->ended, NULL); each;) {
        version *next = each->next_ended;
        sl_world_set_budget(each->world, (sl_memory_budget){0});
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
    sl_registry *registry = sl_allocate_lines(sizeof *registry);
    if (registry) {
        registry->limits = limits;
        for (size_t i = 0; i < STRIPES; i++) {
            registry->locks[i].mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        }
    }
    return registry;
}

void sl_registry_destroy(sl_registry *registry) {
    if (registry) {
        for (size_t i = 0; i < registry->worlds.count; i++) {
            retire(registry->worlds.items[i]);
        }
        sl_registry_sweep(registry);
        free(registry->worlds.items);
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

/* Adds to the version's memory if the limit leaves room. Otherwise gives what all worlds hold. */
static bool take_memory(version *served, uint64_t bytes, uint64_t *held_bytes) {
    sl_registry *registry = served->registry;
    *held_bytes = registry->world_bytes;
    while (*held_bytes + bytes <= registry->limits->world_bytes) {
        if (atomic_compare_exchange_weak(&registry->world_bytes, held_bytes, *held_bytes + bytes)) {
            served->bytes += bytes;
            return true;
        }
    }
    return false;
}

static sl_status reserve_growth(void *context, const char *what, size_t bytes, sl_error *error) {
    version *served = context;
    uint64_t held_bytes;
    return take_memory(served, bytes, &held_bytes)
               ? SL_OK
               : SL_FAIL(error, SL_LIMIT,
                         "making the world's %s takes about %zu bytes, which beside the %" PRIu64
                         " held passes the limit on world memory, %zu bytes",
                         what, bytes, held_bytes, served->registry->limits->world_bytes);
}

static void settle_growth(void *context, size_t reserved_bytes, size_t kept_bytes) {
    version *served = context;
    served->bytes += kept_bytes - reserved_bytes;
    served->registry->world_bytes += kept_bytes - reserved_bytes;
}

/* Gives the world that had the name, to be released outside the lock. */
static sl_status place(sl_registry *registry, version *served, bool replaces, version **old,
                       sl_error *error) {
    const sl_limits *limits = registry->limits;
    size_t position = position_of(registry, served->name);
    version *replaced = position < registry->worlds.count ? registry->worlds.items[position] : NULL;
    if (replaced && !replaces) {
        return SL_FAIL(error, SL_INVALID, "two worlds are named '%s'", served->name);
    }
    if (!replaced && position >= limits->worlds) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on worlds, %zu",
                       limits->worlds);
    }
    uint64_t bytes = sl_world_bytes(served->world);
    /* The old version counts too, since instances and requests may keep it. */
    uint64_t held_bytes;
    if (!take_memory(served, bytes, &held_bytes)) {
        return SL_FAIL(error, SL_LIMIT,
                       "a world of %" PRIu64 " bytes, beside the %" PRIu64
                       " held, passes the limit on world memory, %zu bytes",
                       bytes, held_bytes, limits->world_bytes);
    }
    if (replaced) {
        registry->worlds.items[position] = served;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    } else if (!SL_PUSH(registry->worlds, served)) {
        registry->world_bytes -= bytes;
        return SL_FAIL_MEMORY(error);
    }
    sl_world_retain(served->world);
    sl_world_set_budget(served->world, (sl_memory_budget){reserve_growth, settle_growth, served});
    *old = replaced;
    return SL_OK;
}

static sl_status serve(sl_registry *registry, const char *name, sl_world *world, bool replaces,
                       sl_error *error) {
    SL_TRY(sl_name_check("world", name, registry->limits, error));
    size_t name_bytes = strlen(name) + 1;
    version *served = sl_allocate_lines(sizeof *served + name_bytes);
    if (!served) {
        return SL_FAIL_MEMORY(error);
    }
    served->world = world;
    served->registry = registry;
    served->used_stripes = STRIPES;
    for (size_t i = 0; i < STRIPES; i++) {
        served->stripes[i] = (sl_served_world){world, served->name, served, 1};
    }
    memcpy(served->name, name, name_bytes);
    version *old = NULL;
    lock_to_write(registry);
    sl_status status = place(registry, served, replaces, &old, error);
    unlock_after_writing(registry);
    retire(old);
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
    version *old = NULL;
    lock_to_write(registry);
    size_t position = position_of(registry, name);
    sl_status status =
        position < registry->worlds.count ? SL_OK : refuse_name(registry, name, error);
    if (status == SL_OK) {
        version **slot = &registry->worlds.items[position];
        old = *slot;
        memmove(slot, slot + 1, (--registry->worlds.count - position) * sizeof(version *));
    }
    unlock_after_writing(registry);
    retire(old);
    return status;
}

sl_status sl_registry_find(sl_registry *registry, const char *name, sl_served_world **served,
                           sl_error *error) {
    pthread_mutex_t *lock = lock_to_read(registry);
    size_t position = !*name && registry->worlds.count == 1 ? 0 : position_of(registry, name);
    sl_status status =
        position < registry->worlds.count ? SL_OK : refuse_name(registry, name, error);
    if (status == SL_OK) {
        *served = retain(registry->worlds.items[position]);
    }
    pthread_mutex_unlock(lock);
    return status;
}

sl_served_world **sl_registry_list(sl_registry *registry, sl_arena *arena, size_t *count) {
    pthread_mutex_t *lock = lock_to_read(registry);
    *count = registry->worlds.count;
    sl_served_world **list = sl_arena_allocate(arena, *count, sizeof(sl_served_world *));
    for (size_t i = 0; list && i < *count; i++) {
        list[i] = retain(registry->worlds.items[i]);
    }
    pthread_mutex_unlock(lock);
    return list;
}
