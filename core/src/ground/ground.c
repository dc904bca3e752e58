/* The ground query: its options and its result columns. */
#include "fail.h"
#include "query/scratch.h"

#include <stdlib.h>

bool sl_ground_allows(const sl_world *world, const sl_ground_rules *rules, uint32_t triangle) {
    if (!(world->description.objects[world->triangle_objects[triangle]].layers & rules->layers) ||
        (rules->surfaces && !sl_marks_has(rules->surfaces, world->triangle_surfaces[triangle]))) {
        return false;
    }
    if (rules->min_up <= 0) {
        return true;
    }
    sl_vec3 normal = sl_triangle_normal(&world->triangles[triangle]);
    double up = world->description.up == SL_AXIS_Y ? normal.y : normal.z;
    return up >= rules->min_up * sl_length(normal);
}

static sl_status choose_surfaces(const sl_world *world, const sl_ground_query *query,
                                 sl_marks *surfaces, sl_error *error) {
    size_t total = world->description.surface_count;
    if (!sl_marks_reset(surfaces, total)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < query->surface_count; i++) {
        if (query->surfaces[i] < 0 || query->surfaces[i] >= (int32_t)total) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no surface %d; the world has %zu",
                           query->surfaces[i], total);
        }
        sl_marks_add(surfaces, (uint32_t)query->surfaces[i]);
    }
    return SL_OK;
}

static sl_status make_rules(sl_ground_rules *rules, const sl_world *world, sl_scratch *scratch,
                            const sl_ground_query *query, sl_error *error) {
    if ((unsigned)query->pick > SL_PICK_ALL) {
        return SL_FAIL(error, SL_UNSUPPORTED, "pick %d is unknown", (int)query->pick);
    }
    double default_above = query->pick == SL_PICK_HIGHEST ? 0 : INFINITY;
    double slope = query->max_slope_degrees.set ? query->max_slope_degrees.value : 90;
    *rules = (sl_ground_rules){
        .pick = query->pick,
        .above = query->above.set ? query->above.value : default_above,
        .below = query->below.set ? query->below.value : INFINITY,
        .selective = slope < 90 || query->layers.set || query->surface_count > 0,
        .layers = query->layers.set ? query->layers.value : UINT32_MAX,
        .surfaces = query->surface_count > 0 ? &scratch->surfaces : NULL,
    };
    if (!(rules->above >= 0 && rules->below >= 0)) {
        return SL_FAIL(error, SL_INVALID, "above is %g and below is %g; each must be at least 0",
                       rules->above, rules->below);
    }
    if (!(slope >= 0 && slope <= 90)) {
        return SL_FAIL(error, SL_INVALID, "the slope limit is %g; it must be from 0 to 90 degrees",
                       slope);
    }
    /* The allowance lets a slope of exactly the limit through. */
    rules->min_up = slope < 90 ? cos(slope * SL_RADIANS_PER_DEGREE) - 0x1p-40 : 0;
    return rules->surfaces ? choose_surfaces(world, query, &scratch->surfaces, error) : SL_OK;
}

static int by_falling_height(const void *left, const void *right) {
    const sl_floor *a = left;
    const sl_floor *b = right;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : a->triangle - b->triangle;
}

/* Two triangles that meet at a seam may round its height differently. */
static bool is_same_floor(const sl_world *world, const float *point, sl_floor a, sl_floor b) {
    sl_plan_axes axes = world->ground.axes;
    float size = sl_maxf(fabsf(point[axes.across]), fabsf(point[axes.along]));
    for (int i = 0; i < 3; i++) {
        size = sl_maxf(size, fabsf(world->triangles[a.triangle].vertices[i][axes.up]));
        size = sl_maxf(size, fabsf(world->triangles[b.triangle].vertices[i][axes.up]));
    }
    return (double)a.height - b.height <= sl_rounding_slack(size);
}

/* Sorts each point's floors and merges those of a seam, moving the rest up. */
static void tidy_floors(const sl_world *world, const sl_ground_query *query, sl_floors *floors,
                        uint32_t *firsts) {
    sl_floor *items = floors->items;
    uint32_t kept = 0;
    firsts[0] = 0;
    for (uint32_t i = 0, start = 0; i < query->count; i++) {
        uint32_t end = firsts[i + 1];
        if (end - start > 1) {
            qsort(items + start, end - start, sizeof *items, by_falling_height);
        }
        for (; start < end; start++) {
            if (kept == firsts[i] ||
                !is_same_floor(world, &query->points[3 * i], items[kept - 1], items[start])) {
                items[kept++] = items[start];
            }
        }
        firsts[i + 1] = kept;
    }
    floors->count = kept;
}

static sl_status find_floors(const sl_world *world, sl_scratch *scratch,
                             const sl_ground_query *query, const sl_ground_rules *rules,
                             sl_ground_result *result) {
    sl_columns *columns = &scratch->columns;
    sl_floors *floors = &scratch->floors;
    bool all = query->pick == SL_PICK_ALL;
    size_t count = query->count;
    sl_ground_columns found = {.statuses = sl_columns_take(columns, count, 1), .floors = floors};
    if (all) {
        uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
        if (columns->out_of_memory) {
            return SL_NO_MEMORY;
        }
        found.ends = firsts + 1;
        floors->count = 0;
        SL_TRY(scratch->kernels->ground(world, rules, query->points, count, &found));
        tidy_floors(world, query, floors, firsts);
        result->first_floors = firsts;
    }
    result->floor_count = all ? floors->count : count;
    result->statuses = found.statuses;
    result->heights = found.heights = sl_columns_take(columns, result->floor_count, sizeof(float));
    result->triangles = found.triangles =
        sl_columns_take(columns, result->floor_count, sizeof(int32_t));
    if (columns->out_of_memory) {
        return SL_NO_MEMORY;
    }
    for (size_t i = 0; all && i < floors->count; i++) {
        found.heights[i] = floors->items[i].height;
        found.triangles[i] = floors->items[i].triangle;
    }
    return all ? SL_OK : scratch->kernels->ground(world, rules, query->points, count, &found);
}

static bool add_normals(const sl_world *world, sl_columns *columns, sl_ground_result *result) {
    float *normals = sl_columns_take(columns, 3 * result->floor_count, sizeof *normals);
    for (size_t i = 0; normals && i < result->floor_count; i++) {
        int32_t triangle = result->triangles[i];
        sl_vec3_store(&normals[3 * i],
                      triangle == SL_NONE
                          ? (sl_vec3){0, 0, 0}
                          : sl_normalize(sl_triangle_normal(&world->triangles[triangle])));
    }
    result->normals = normals;
    return normals;
}

static bool add_ids(const sl_world *world, sl_columns *columns, sl_ground_result *result) {
    int32_t *objects = sl_columns_take(columns, result->floor_count, sizeof *objects);
    int32_t *surfaces = sl_columns_take(columns, result->floor_count, sizeof *surfaces);
    for (size_t i = 0; objects && surfaces && i < result->floor_count; i++) {
        int32_t triangle = result->triangles[i];
        objects[i] = triangle == SL_NONE ? SL_NONE : world->triangle_objects[triangle];
        surfaces[i] = triangle == SL_NONE ? SL_NONE : world->triangle_surfaces[triangle];
    }
    result->objects = objects;
    result->surfaces = surfaces;
    return objects && surfaces;
}

sl_status sl_world_ground(const sl_world *world, sl_scratch *scratch, const sl_ground_query *query,
                          sl_ground_result *result, sl_error *error) {
    *result = (sl_ground_result){0};
    if (query->count > SL_MAX_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu points; the limit is %d", query->count,
                       SL_MAX_ITEMS);
    }
    if (query->count > 0 && !query->points) {
        return SL_FAIL(error, SL_INVALID, "the query has no points");
    }
    sl_ground_rules rules;
    SL_TRY(make_rules(&rules, world, scratch, query, error));
    sl_columns_reset(&scratch->columns);
    sl_ground_result found = {.count = query->count};
    sl_status status = find_floors(world, scratch, query, &rules, &found);
    if (status == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT, "the points have more than %d floors, which is the limit",
                       SL_MAX_FLOORS);
    }
    if (status != SL_OK || (query->normals && !add_normals(world, &scratch->columns, &found)) ||
        (query->ids && !add_ids(world, &scratch->columns, &found))) {
        return SL_FAIL_MEMORY(error);
    }
    found.triangles = query->ids ? found.triangles : NULL;
    *result = found;
    return SL_OK;
}
