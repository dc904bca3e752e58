/* The worlds that the daemon serves, by name. Any thread may call these. */
#ifndef SL_REGISTRY_H
#define SL_REGISTRY_H

#include "arena.h"
#include "service/cache_line.h"
#include "service/limits.h"

#include <sightline/sightline.h>

#include <stdatomic.h>

typedef struct sl_registry sl_registry;

/* A reference to one version of a named world. Requests and instances hold these, so a version can
 * outlast its place in the registry. Its memory counts against the limit until it ends.
 *
 * Each processor has its own, so that taking one writes nothing that the others read. */
typedef struct sl_served_world {
    _Alignas(SL_CACHE_LINE_BYTES) sl_world *world;
    const char *name;
    struct sl_world_version *version;
    atomic_size_t references;
} sl_served_world;

/* Returns the reference to release, which may not be the argument. */
sl_served_world *sl_served_world_retain(sl_served_world *served);

/* Accepts NULL. */
void sl_served_world_release(sl_served_world *served);

/* Checks the name of a new world or instance. */
sl_status sl_name_check(const char *noun, const char *name, const sl_limits *limits,
                        sl_error *error);

/* NULL when memory ran out. The limits must outlive it. */
sl_registry *sl_registry_create(const sl_limits *limits);

/* Accepts NULL. No reference to its worlds may remain. */
void sl_registry_destroy(sl_registry *registry);

/* These copy the name and take a reference to the world. The first refuses a name that is in use.
 * The second replaces that world. */
sl_status sl_registry_add(sl_registry *registry, const char *name, sl_world *world,
                          sl_error *error);
sl_status sl_registry_replace(sl_registry *registry, const char *name, sl_world *world,
                              sl_error *error);

/* Frees the worlds that have ended. That is slow, so the request that drops the last reference
 * leaves it to this call.
 */
void sl_registry_sweep(sl_registry *registry);

/* What counts against the limit on world memory. */
uint64_t sl_registry_bytes(const sl_registry *registry);

sl_status sl_registry_remove(sl_registry *registry, const char *name, sl_error *error);

/* Gives a reference. The empty name finds the only world. A failure's message lists the names that
 * would do. */
sl_status sl_registry_find(sl_registry *registry, const char *name, sl_served_world **served,
                           sl_error *error);

/* A reference to each world, oldest name first, in an array in the arena. NULL if that fails. */
sl_served_world **sl_registry_list(sl_registry *registry, sl_arena *arena, size_t *count);

#endif
