#include "registry.h"

#include "fail.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LISTED_BYTES = 256 /* Leaves room in a message for the rest. */
};

static const sl_world *find(const sl_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->count; i++) {
        if (strcmp(registry->worlds[i].name, name) == 0) {
            return registry->worlds[i].world;
        }
    }
    return NULL;
}

sl_status sl_registry_add(sl_registry *registry, const char *name, sl_world *world,
                          sl_error *error) {
    if (!*name || !sl_text_is_valid(name)) {
        return SL_FAIL(error, SL_INVALID, "the world's name is empty or not UTF-8");
    }
    if (find(registry, name)) {
        return SL_FAIL(error, SL_INVALID, "two worlds are named '%s'", name);
    }
    sl_named_world *worlds = realloc(registry->worlds, (registry->count + 1) * sizeof *worlds);
    if (!worlds) {
        return SL_FAIL_MEMORY(error);
    }
    registry->worlds = worlds;
    char *copy = strdup(name);
    if (!copy) {
        return SL_FAIL_MEMORY(error);
    }
    worlds[registry->count++] = (sl_named_world){copy, sl_world_retain(world)};
    return SL_OK;
}

static void list_names(const sl_registry *registry, char list[LISTED_BYTES]) {
    static const char more[] = ", ...";
    size_t used = 0;
    snprintf(list, LISTED_BYTES, "none");
    for (size_t i = 0; i < registry->count; i++) {
        const char *name = registry->worlds[i].name;
        if (used + strlen(", ") + strlen(name) + sizeof more > LISTED_BYTES) {
            snprintf(list + used, LISTED_BYTES - used, "%s", i ? more : "...");
            return;
        }
        used += (size_t)snprintf(list + used, LISTED_BYTES - used, "%s%s", i ? ", " : "", name);
    }
}

sl_status sl_registry_find(const sl_registry *registry, const char *name, const sl_world **world,
                           sl_error *error) {
    *world = !*name && registry->count == 1 ? registry->worlds[0].world : find(registry, name);
    if (*world) {
        return SL_OK;
    }
    char names[LISTED_BYTES];
    list_names(registry, names);
    if (!*name) {
        return SL_FAIL(error, SL_INVALID, "the request names no world; the daemon serves: %s",
                       names);
    }
    return SL_FAIL(error, SL_NOT_FOUND, "there is no world '%.200s'; the daemon serves: %s", name,
                   names);
}

void sl_registry_free(sl_registry *registry) {
    for (size_t i = 0; i < registry->count; i++) {
        free(registry->worlds[i].name);
        sl_world_release(registry->worlds[i].world);
    }
    free(registry->worlds);
    *registry = (sl_registry){0};
}
