/* A world's billboard sets. */
#include "build/build.h"
#include "games/billboards/sets.h"

#include <stdlib.h>

static sl_status place_members(sl_build *build, sl_part part, const sl_billboard_set *set,
                               sl_billboard_array *members) {
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, set->system, set->placement, &placement));
    double stretch = sl_placement_stretch(&placement);
    sl_billboards placed = sl_billboard_array_columns(members);
    for (size_t i = 0; i < members->count; i++) {
        sl_billboard_array_clear(members, i);
        sl_billboard_array_set(members, i, &set->members, i);
        float *pivot = members->pivots[i];
        sl_vec3_store(pivot, sl_placement_point(&placement, sl_vec3_load(pivot)));
        members->sizes[i][0] = (float)(members->sizes[i][0] * stretch);
        members->sizes[i][1] = (float)(members->sizes[i][1] * stretch);
        const char *fault = sl_billboard_fault(&placed, i);
        if (fault) {
            return SL_REFUSE(build, SL_INVALID, part, "has %s, in billboard %zu", fault, i);
        }
    }
    return SL_OK;
}

static sl_status add_set(sl_build *build, size_t index, size_t *total,
                         sl_billboard_set_info *info) {
    const sl_billboard_set *set = &build->scene->billboard_sets[index];
    sl_part part = SL_PART("billboard set", build->scene->billboard_sets, index);
    size_t count = set->members.count;
    if (count > SL_MAX_BILLBOARDS - *total) {
        return SL_REFUSE(build, SL_LIMIT, part, "takes the world past the limit of %d billboards",
                         SL_MAX_BILLBOARDS);
    }
    *total += count;
    if (!set->name || !*set->name) {
        return SL_REFUSE(build, SL_INVALID, part, "has no name, so no query could ask for it");
    }
    if (count > 0 && !set->members.pivots) {
        return SL_REFUSE(build, SL_INVALID, part, "counts %zu billboards but has no pivots", count);
    }
    SL_TRY(sl_build_name(build, part, set->name, &info->name));
    void *block = sl_pool_allocate(&build->world->pool, count, SL_BILLBOARD_BYTES);
    if (!block) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_billboard_array *members = &build->world->billboards->members[index];
    *members = sl_billboard_array_in(block, count);
    members->count = info->count = count;
    SL_TRY(place_members(build, part, set, members));
    sl_build_mix(build, info->name, strlen(info->name));
    sl_build_mix(build, block, count * SL_BILLBOARD_BYTES);
    return SL_OK;
}

static sl_status check_unique(sl_build *build, const sl_billboard_set_name *a,
                              const sl_billboard_set_name *b) {
    if (!*a->name || strcmp(a->name, b->name) != 0) {
        return SL_OK;
    }
    size_t later = (size_t)(a->set > b->set ? a->set : b->set);
    return SL_REFUSE(build, SL_INVALID,
                     SL_PART("billboard set", build->scene->billboard_sets, later),
                     "has the name of an earlier set");
}

sl_status sl_build_billboards(sl_build *build) {
    sl_world_data *world = build->world;
    size_t count = build->scene->billboard_set_count;
    sl_billboard_set_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    sl_billboard_set_name *names = sl_pool_allocate(&world->pool, count, sizeof *names);
    sl_billboard_array *members = sl_pool_allocate(&world->pool, count, sizeof *members);
    world->billboards = sl_pool_copy(&world->pool, &(sl_billboard_sets){members, names}, 1,
                                     sizeof(sl_billboard_sets));
    if (!infos || !names || !members || !world->billboards) {
        return SL_FAIL_MEMORY(build->error);
    }
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        infos[i].name = "";
        SL_TRY(sl_build_go_on(build, add_set(build, i, &total, &infos[i]), NULL));
        names[i] = (sl_billboard_set_name){infos[i].name, (int32_t)i};
    }
    qsort(names, count, sizeof *names, sl_compare_set_names);
    for (size_t i = 1; i < count; i++) {
        SL_TRY(sl_build_go_on(build, check_unique(build, &names[i - 1], &names[i]), NULL));
    }
    world->description.billboard_sets = infos;
    world->description.billboard_set_count = count;
    return SL_OK;
}
