/* The tree of systems. */
#include "world/build.h"

enum {
    /* Far above any real nesting; it keeps each climb to the outdoors short. */
    MAX_SYSTEM_DEPTH = 256
};

static sl_status measure_depth(sl_build *build, size_t index, uint32_t *depth) {
    const sl_system *systems = build->scene->systems;
    sl_part part = SL_PART("system", systems, index);
    *depth = 1;
    for (int32_t above = systems[index].parent; above != SL_OUTDOORS;
         above = systems[above].parent) {
        if (above == (int32_t)index) {
            const char *parent = build->world->description.systems[systems[index].parent].name;
            return SL_REFUSE(build, SL_INVALID, part,
                             "is its own ancestor: its parent \"%s\" leads back to it", parent);
        }
        /* A cycle further up is reported when one of its own systems is measured. */
        if (++*depth > MAX_SYSTEM_DEPTH) {
            break;
        }
    }
    return SL_OK;
}

sl_status sl_build_systems(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world *world = build->world;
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
        sl_part part = SL_PART("system", scene->systems, i);
        sl_placement placement;
        SL_TRY(sl_build_name(build, part, part.name, &infos[i].name));
        SL_TRY(sl_build_placement(build, part, (int32_t)i, NULL, &placement));
        infos[i].parent = scene->systems[i].parent;
        if (infos[i].parent < SL_OUTDOORS || infos[i].parent >= (int32_t)count) {
            return SL_REFUSE(build, SL_INVALID, part, "has system %d of %zu as its parent",
                             infos[i].parent, count);
        }
    }
    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(measure_depth(build, i, &depths[i]));
    }
    for (size_t i = 0; i < scene->system_count; i++) {
        if (depths[i] > MAX_SYSTEM_DEPTH) {
            return SL_REFUSE(build, SL_LIMIT, SL_PART("system", scene->systems, i),
                             "is nested more than %d deep, which is the limit", MAX_SYSTEM_DEPTH);
        }
    }
    return SL_OK;
}
