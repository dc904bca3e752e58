/* The worlds that the daemon serves, by name. It is filled before any thread reads it. */
#ifndef SL_REGISTRY_H
#define SL_REGISTRY_H

#include <sightline/sightline.h>

typedef struct sl_named_world {
    char *name;
    sl_world *world;
} sl_named_world;

/* One filled with zeros is empty. */
typedef struct sl_registry {
    sl_named_world *worlds; /* In the order of adding. */
    size_t count;
} sl_registry;

/* Copies the name, and takes a reference to the world. */
sl_status sl_registry_add(sl_registry *registry, const char *name, sl_world *world,
                          sl_error *error);

/* The empty name finds the only world. A failure's message lists the names that would do. */
sl_status sl_registry_find(const sl_registry *registry, const char *name, const sl_world **world,
                           sl_error *error);

void sl_registry_free(sl_registry *registry);

#endif
