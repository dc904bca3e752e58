#include "load.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

/* Returns the name, to be freed. An equals sign after a slash belongs to the path, so that
 * ./a=b.obj is a file. */
static char *split_argument(const char *argument, const char **path) {
    size_t length = strcspn(argument, "=/");
    if (argument[length] == '=') {
        *path = argument + length + 1;
        return strndup(argument, length);
    }
    *path = argument;
    const char *slash = strrchr(argument, '/');
    const char *file = slash ? slash + 1 : argument;
    const char *dot = strrchr(file, '.');
    return strndup(file, dot ? (size_t)(dot - file) : strlen(file));
}

sl_status sl_load_world(sl_registry *registry, const char *argument, const sl_read_options *options,
                        sl_error *error) {
    const char *path = NULL;
    char *name = split_argument(argument, &path);
    if (!name) {
        return SL_FAIL_MEMORY(error);
    }
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_status status = sl_scene_read(path, options, &scene, error);
    if (status == SL_OK) {
        status = sl_world_create(scene, &world, error);
    }
    if (status == SL_OK) {
        sl_error cause;
        status = sl_registry_add(registry, name, world, &cause);
        if (status != SL_OK) {
            sl_error_set(error, status, "%s: %.300s%s", path, cause.message,
                         status == SL_INVALID ? "; give it a name with NAME=FILE" : "");
        }
    }
    sl_world_release(world);
    sl_scene_destroy(scene);
    free(name);
    return status;
}
