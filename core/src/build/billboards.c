/* Building a world's billboard sets, and finding them by name. */
#include "build/build.h"
#include "math/stretch.h"
#include "update/instance.h"

static int by_name(const void *a, const void *b) {
    return strcmp(((const sl_set_name *)a)->name, ((const sl_set_name *)b)->name);
}

static sl_status place_members(sl_build *build, sl_part part, const sl_billboard_set *set,
                               sl_members *members) {
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, set->system, set->placement, &placement));
    double stretch = sl_placement_stretch(&placement);
    sl_billboards placed = sl_members_columns(members);
    for (size_t i = 0; i < members->count; i++) {
        sl_members_clear(members, i);
        sl_members_set(members, i, &set->members, i);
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
    void *block = sl_pool_allocate(&build->world->pool, count, SL_MEMBER_BYTES);
    if (!block) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_members *members = &build->world->billboards.members[index];
    *members = sl_members_in(block, count);
    members->count = info->count = count;
    SL_TRY(place_members(build, part, set, members));
    sl_build_mix(build, info->name, strlen(info->name));
    sl_build_mix(build, block, count * SL_MEMBER_BYTES);
    return SL_OK;
}

static sl_status check_unique(sl_build *build, const sl_set_name *a, const sl_set_name *b) {
    if (!*a->name || by_name(a, b) != 0) {
        return SL_OK;
    }
    size_t later = (size_t)(a->set > b->set ? a->set : b->set);
    return SL_REFUSE(build, SL_INVALID,
                     SL_PART("billboard set", build->scene->billboard_sets, later),
                     "has the name of an earlier set");
}

sl_status sl_build_billboards(sl_build *build) {
    sl_world *world = build->world;
    size_t count = build->scene->billboard_set_count;
    sl_billboard_set_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    sl_set_name *names = sl_pool_allocate(&world->pool, count, sizeof *names);
    world->billboards.names = names;
    world->billboards.members = sl_pool_allocate(&world->pool, count, sizeof(sl_members));
    if (!infos || !names || !world->billboards.members) {
        return SL_FAIL_MEMORY(build->error);
    }
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        infos[i].name = "";
        SL_TRY(sl_build_go_on(build, add_set(build, i, &total, &infos[i]), NULL));
        names[i] = (sl_set_name){infos[i].name, (int32_t)i};
    }
    qsort(names, count, sizeof *names, by_name);
    for (size_t i = 1; i < count; i++) {
        SL_TRY(sl_build_go_on(build, check_unique(build, &names[i - 1], &names[i]), NULL));
    }
    world->description.billboard_sets = infos;
    world->description.billboard_set_count = count;
    return SL_OK;
}

sl_status sl_billboard_set_find(const sl_world *world, const char *name, int32_t *set,
                                sl_error *error) {
    const sl_description *description = &world->description;
    size_t count = description->billboard_set_count;
    sl_set_name wanted = {name ? name : "", SL_NONE};
    const sl_set_name *found =
        bsearch(&wanted, world->billboards.names, count, sizeof wanted, by_name);
    if (!found && count == 0) {
        return SL_FAIL(error, SL_NOT_FOUND,
                       "there is no billboard set \"%.100s\"; the world has none", wanted.name);
    }
    if (!found) {
        return SL_FAIL(
            error, SL_NOT_FOUND, "there is no billboard set \"%.100s\"; the world has \"%.100s\"%s",
            wanted.name, description->billboard_sets[0].name, count > 1 ? " and others" : "");
    }
    *set = found->set;
    return SL_OK;
}

const sl_members *sl_billboard_set_members(const sl_world *world, int32_t set) {
    const sl_changed_sets *changed = world->changes ? &world->changes->billboards : NULL;
    int32_t copy = changed ? sl_hash_table_get(&changed->by_set, (uint32_t)set) : SL_NONE;
    return copy == SL_NONE ? &world->billboards.members[set] : &changed->copies.items[copy];
}
