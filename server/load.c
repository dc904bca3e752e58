#include "load.h"

#include "fail.h"
#include "ops/log.h"
#include "text.h"
#include "world_argument.h"

#include <stdlib.h>

enum {
    SUMMARY_BYTES = 512
};

static void summarise(const sl_description *world, char summary[SUMMARY_BYTES]) {
    snprintf(summary, SUMMARY_BYTES,
             "%s up, %zu triangles (%zu of ground), %zu objects, %zu clusters, %zu portals, "
             "%zu tfrags",
             world->up == SL_AXIS_Y ? "y" : "z", world->triangle_count,
             world->ground_triangle_count, world->object_count, world->cluster_count,
             world->portal_count, world->tfrag_count);
}

static void log_loaded(const char *name, const sl_description *world) {
    char summary[SUMMARY_BYTES];
    summarise(world, summary);
    sl_log(SL_LOG_INFO, "loaded world '%s': %s", name, summary);
    for (size_t i = 0; i < world->warning_count; i++) {
        sl_log(SL_LOG_WARNING, "%s", world->warnings[i]);
    }
}

sl_status sl_load_world(sl_registry *registry, const char *argument, const sl_read_options *options,
                        sl_error *error) {
    const char *path = NULL;
    char *name = sl_world_argument_split(argument, &path);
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
        if (status == SL_OK) {
            log_loaded(name, sl_world_describe(world));
        } else {
            sl_error_set(error, status, "%s: %.300s%s", path, cause.message,
                         status == SL_INVALID ? "; give it a name with NAME=FILE" : "");
        }
    }
    sl_world_release(world);
    sl_scene_destroy(scene);
    free(name);
    return status;
}

void sl_print_line(FILE *stream, const char *label, const char *text, const char *detail) {
    char *printable = sl_text_printable(text);
    fprintf(stream, "%s: %s%s%s\n", label, printable ? printable : "out of memory",
            detail ? ": " : "", detail ? detail : "");
    free(printable);
}

static void print_problem(void *unused, const sl_error *problem) {
    (void)unused;
    bool is_warning = problem->status == SL_OK;
    sl_print_line(is_warning ? stdout : stderr, is_warning ? "warning" : "error", problem->message,
                  NULL);
    fflush(stdout);
}

bool sl_check_world(const char *argument, const sl_read_options *options) {
    const char *path = NULL;
    free(sl_world_argument_split(argument, &path));
    sl_scene *scene = NULL;
    sl_error error;
    if (sl_scene_read(path, options, &scene, &error) != SL_OK) {
        print_problem(NULL, &error);
        return false;
    }
    sl_world *world = NULL;
    if (sl_world_create(scene, &world, NULL) == SL_OK) {
        char summary[SUMMARY_BYTES];
        summarise(sl_world_describe(world), summary);
        sl_print_line(stdout, "ok", argument, summary);
        fflush(stdout);
        sl_world_release(world);
    }
    sl_status status = sl_scene_check(scene, print_problem, NULL);
    sl_scene_destroy(scene);
    return status == SL_OK;
}
