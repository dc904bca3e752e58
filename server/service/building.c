#include "building.h"

#include "fail.h"
#include "ops/log.h"

#include <sys/resource.h>

enum {
    NICENESS = 5
};

typedef struct shown_build {
    const char *name;
    sl_progress progress;
} shown_build;

static void show_progress(void *context, unsigned percent) {
    shown_build *build = context;
    sl_log_progress(&build->progress, "building", build->name, percent);
}

sl_status sl_build_with_progress(const char *name, size_t threads, const sl_scene *scene,
                                 sl_world **world, sl_error *error) {
    shown_build shown = {name, sl_log_begin_progress()};
    sl_status status =
        sl_world_build(scene, &(sl_build_options){threads, show_progress, &shown}, world, error);
    sl_log_end_progress(&shown.progress);
    return status;
}

sl_status sl_build_within_limits(const sl_building *building, const sl_scene *scene,
                                 sl_world **world, sl_error *error) {
    sl_scene_size size;
    SL_TRY(sl_scene_measure(scene, &size, error));
    if (size.build_bytes > building->limits->world_bytes) {
        return SL_FAIL(error, SL_LIMIT,
                       "%.200s: building it takes about %zu bytes, which passes the limit on world "
                       "memory, %zu bytes",
                       building->source, size.build_bytes, building->limits->world_bytes);
    }
    return sl_build_with_progress(building->name, building->threads, scene, world, error);
}

void sl_give_way_to_clients(void) {
    /* On Linux this is for the thread alone. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
}
