#include "build/build.h"
#include "build/occluders/polygons.h"
#include "build/tfrags/tfrags.h"

#include <stdlib.h>

static sl_status check_count(sl_build *build, const char *kind, const void *items, size_t count,
                             int limit) {
    if (count > (size_t)limit) {
        return SL_REFUSE(build, SL_LIMIT, sl_build_whole(build), "has %zu %s; the limit is %d",
                         count, kind, limit);
    }
    if (count > 0 && !items) {
        return SL_REFUSE(build, SL_INVALID, sl_build_whole(build),
                         "counts %zu %s but points to none", count, kind);
    }
    return SL_OK;
}

static sl_status take_settings(sl_build *build) {
    const sl_scene *scene = build->scene;
    SL_TRY(check_count(build, "systems", scene->systems, scene->system_count, SL_MAX_SYSTEMS));
    SL_TRY(check_count(build, "clusters", scene->clusters, scene->cluster_count, SL_MAX_CLUSTERS));
    SL_TRY(check_count(build, "portals", scene->portals, scene->portal_count, SL_MAX_PORTALS));
    SL_TRY(check_count(build, "objects", scene->objects, scene->object_count, SL_MAX_OBJECTS));
    SL_TRY(check_count(build, "volumes", scene->volumes, scene->volume_count, SL_MAX_VOLUMES));
    SL_TRY(check_count(build, "tfrag blocks", scene->tfrag_blocks, scene->tfrag_block_count,
                       SL_MAX_TFRAG_BLOCKS));
    SL_TRY(check_count(build, "billboard sets", scene->billboard_sets, scene->billboard_set_count,
                       SL_MAX_BILLBOARD_SETS));
    SL_TRY(check_count(build, "surfaces", scene->surface_names, scene->surface_count,
                       SL_MAX_SURFACES));
    SL_TRY(check_count(build, "warnings", scene->warnings, scene->warning_count, SL_MAX_OBJECTS));
    if (scene->up != SL_AXIS_Y && scene->up != SL_AXIS_Z) {
        return SL_REFUSE(build, SL_INVALID, sl_build_whole(build), "has an unknown up axis, %d",
                         (int)scene->up);
    }
    if (!(scene->tolerance >= 0 && scene->tolerance <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(build, SL_INVALID, sl_build_whole(build),
                         "has a tolerance of %g; it must be from 0 to 2^30", scene->tolerance);
    }
    if (!(scene->step >= 0 && scene->step <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(build, SL_INVALID, sl_build_whole(build),
                         "has a step of %g; it must be from 0 to 2^30", scene->step);
    }
    sl_description *description = &build->world->description;
    description->up = scene->up;
    description->step = scene->step;
    description->tolerance = scene->tolerance > 0 ? scene->tolerance : SL_DEFAULT_TOLERANCE;
    description->bounds = sl_box_empty();
    return SL_OK;
}

static sl_status take_names(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world_data *world = build->world;
    size_t count = scene->surface_count > 0 ? scene->surface_count : 1;
    const char **surfaces = sl_pool_allocate(&world->pool, count, sizeof *surfaces);
    if (!surfaces) {
        return SL_FAIL_MEMORY(build->error);
    }
    surfaces[0] = "default";
    for (size_t i = 0; i < scene->surface_count; i++) {
        sl_part part = {"surface", i, NULL, scene->source};
        SL_TRY(sl_build_name(build, part, scene->surface_names[i], &surfaces[i]));
    }
    world->description.surface_names = surfaces;
    world->description.surface_count = count;
    for (size_t i = 0; i < SL_LAYER_COUNT; i++) {
        sl_part part = {"layer", i, NULL, scene->source};
        SL_TRY(
            sl_build_name(build, part, scene->layer_names[i], &world->description.layer_names[i]));
    }
    for (size_t i = 0; i < scene->warning_count; i++) {
        const char *text = scene->warnings[i] ? scene->warnings[i] : "";
        const char *copy = sl_pool_format(&world->pool, "%.*s", SL_MAX_NAME_BYTES, text);
        if (!copy || !SL_PUSH(build->warnings, copy)) {
            return SL_FAIL_MEMORY(build->error);
        }
    }
    return SL_OK;
}

static sl_status finish_description(sl_build *build) {
    sl_description *description = &build->world->description;
    if (sl_box_is_empty(&description->bounds)) {
        description->bounds = (sl_box){0};
    }
    description->warning_count = build->warnings.count;
    description->warnings = sl_pool_copy(&build->world->pool, build->warnings.items,
                                         build->warnings.count, sizeof *build->warnings.items);
    return description->warnings ? SL_OK : SL_FAIL_MEMORY(build->error);
}

typedef struct build_step {
    sl_status (*run)(sl_build *build);
    bool finds_problems; /* The others are skipped once a check has found an error. */
} build_step;

static sl_status run_steps(sl_build *build) {
    static const build_step steps[] = {
        {take_settings, true},     {take_names, true},          {sl_build_systems, true},
        {sl_build_sharing, true},  {sl_build_objects, true},    {sl_build_terrain, true},
        {sl_build_clusters, true}, {sl_build_portals, true},    {sl_build_links, true},
        {sl_build_advice, true},   {sl_build_order, false},     {sl_build_members, false},
        {sl_build_doors, false},   {sl_build_meshes, false},    {sl_build_ground, true},
        {sl_build_ff7, false},     {sl_build_tfrags, true},     {sl_build_billboards, true},
        {sl_build_volumes, true},  {sl_build_keys, true},       {sl_build_brushes, true},
        {sl_build_hash, false},    {finish_description, false},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        SL_TRY(steps[i].finds_problems || build->first_fault == SL_OK ? steps[i].run(build)
                                                                      : SL_OK);
    }
    return SL_OK;
}

sl_status sl_build_world(const sl_scene *scene, const sl_build_options *options,
                         sl_problem_handler *report, void *context, sl_world_data **world,
                         sl_error *error) {
    sl_build build = {scene, calloc(1, sizeof **world), error, report, .report_context = context};
    sl_team_begin(&build.team, options);
    sl_status status = build.world ? run_steps(&build) : (sl_status)SL_FAIL_MEMORY(error);
    sl_team_end(&build.team);
    for (size_t i = 0; report && i < build.warnings.count; i++) {
        sl_error warning;
        sl_error_set(&warning, SL_OK, "%s", build.warnings.items[i]);
        report(context, &warning);
    }
    if (report && status != SL_OK) {
        report(context, error);
    }
    sl_pool_free(&build.temporary);
    free(build.originals);
    free(build.warnings.items);
    free(build.field_users.entries);
    free(build.faults.items);
    free(build.door_triangles.items);
    free(build.door_triangle_portals.items);
    status = build.first_fault != SL_OK ? build.first_fault : status;
    if (status != SL_OK) {
        sl_world_data_free(build.world);
    }
    *world = status == SL_OK ? build.world : NULL;
    return status;
}

void sl_world_data_free(sl_world_data *world) {
    if (world) {
        sl_free_occluders(&world->mesh);
        for (size_t i = 0; world->shared_meshes && i < world->shared_mesh_count; i++) {
            sl_free_occluders(&world->shared_meshes[i]);
        }
        sl_free_occluders(&world->unit_cube);
        sl_free_occluders(&world->unit_sphere);
        sl_tfrags_destroy(world->tfrags);
        sl_pool_free(&world->pool);
        free(world);
    }
}
