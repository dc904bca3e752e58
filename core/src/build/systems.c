/* The tree of systems. */
#include "build/build.h"

enum {
    /* Far above any real nesting; it keeps each climb to the outdoors short. */
    MAX_SYSTEM_DEPTH = 256
};

/* Breaks a cycle that it finds, so that a check can go on. */
static sl_status measure_depth(sl_build *build, sl_system_info *systems, size_t index,
                               uint32_t *depth) {
    *depth = 1;
    /* A cycle further up is reported when one of its own systems is measured. */
    for (int32_t above = systems[index].parent; above != SL_OUTDOORS && *depth <= MAX_SYSTEM_DEPTH;
         above = systems[above].parent, ++*depth) {
        if (above == (int32_t)index) {
            const char *parent = systems[systems[index].parent].name;
            systems[index].parent = SL_OUTDOORS;
            return SL_REFUSE(build, SL_INVALID, SL_PART("system", build->scene->systems, index),
                             "is its own ancestor: its parent \"%.80s\" leads back to it", parent);
        }
    }
    return SL_OK;
}

static sl_status add_system(sl_build *build, size_t index, sl_system_info *info) {
    const sl_scene *scene = build->scene;
    sl_part part = SL_PART("system", scene->systems, index);
    int32_t parent = scene->systems[index].parent;
    sl_placement placement;
    *info = (sl_system_info){"", SL_OUTDOORS};
    SL_TRY(sl_build_name(build, part, part.name, &info->name));
    SL_TRY(sl_build_placement(build, part, (int32_t)index, NULL, &placement));
    if (parent < SL_OUTDOORS || parent >= (int32_t)scene->system_count) {
        return SL_REFUSE(build, SL_INVALID, part, "has system %d of %zu as its parent", parent,
                         scene->system_count);
    }
    info->parent = parent;
    return SL_OK;
}

sl_status sl_build_systems(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world_data *world = build->world;
    size_t count = scene->system_count > 0 ? scene->system_count : 1;
    sl_system_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    uint32_t *depths = sl_pool_allocate(&world->pool, count, sizeof *depths);
    if (!infos || !depths) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->description.systems = infos;
    world->description.system_count = count;
    world->graph.system_depths = depths;
    infos[0] = (sl_system_info){"main", SL_OUTDOORS};
    depths[0] = 1;

    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(sl_build_go_on(build, add_system(build, i, &infos[i]), NULL));
    }
    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(sl_build_go_on(build, measure_depth(build, infos, i, &depths[i]), NULL));
    }
    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(measure_depth(build, infos, i, &depths[i]));
        if (depths[i] > MAX_SYSTEM_DEPTH) {
            return SL_REFUSE(build, SL_LIMIT, SL_PART("system", scene->systems, i),
                             "is nested more than %d deep, which is the limit", MAX_SYSTEM_DEPTH);
        }
    }
    return SL_OK;
}
