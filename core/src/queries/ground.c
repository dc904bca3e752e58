/* The ground query and its result columns. */
#include "fail.h"
#include "queries/character/walking.h"
#include "queries/identity.h"

#include <stdlib.h>

static int by_falling_height(const void *left, const void *right) {
    const sl_floor *a = left;
    const sl_floor *b = right;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : a->triangle - b->triangle;
}

/* Two triangles that meet at a seam may round its height differently. */
static bool is_same_floor(const sl_world *world, const sl_scratch *scratch, const float *point,
                          sl_floor a, sl_floor b) {
    sl_plan_axes axes = world->ground.axes;
    float size = sl_maxf(fabsf(point[axes.across]), fabsf(point[axes.along]));
    for (int i = 0; i < 3; i++) {
        size = sl_maxf(
            size, fabsf(sl_scratch_triangle(world, scratch, a.triangle)->vertices[i][axes.up]));
        size = sl_maxf(
            size, fabsf(sl_scratch_triangle(world, scratch, b.triangle)->vertices[i][axes.up]));
    }
    return (double)a.height - b.height <= sl_rounding_slack(size);
}

/* Sorts the last point's floors, and merges those of a seam. */
static void tidy_floors(const sl_world *world, sl_scratch *scratch, const float *point,
                        size_t first) {
    sl_floors *floors = &scratch->floors;
    if (floors->count < first + 2) {
        return;
    }
    qsort(floors->items + first, floors->count - first, sizeof(sl_floor), by_falling_height);
    size_t kept = first + 1;
    for (size_t i = kept; i < floors->count; i++) {
        if (!is_same_floor(world, scratch, point, floors->items[kept - 1], floors->items[i])) {
            floors->items[kept++] = floors->items[i];
        }
    }
    floors->count = kept;
}

static sl_status list_floors(const sl_world *world, sl_scratch *scratch,
                             const sl_ground_query *query, const sl_ground_rules *rules,
                             uint8_t *statuses, uint32_t *firsts) {
    sl_floors *floors = &scratch->floors;
    floors->count = firsts[0] = 0;
    for (size_t i = 0; i < query->count; i++) {
        const float *point = &query->points[3 * i];
        statuses[i] = SL_GROUND_INVALID;
        if (sl_point_is_valid(point)) {
            SL_TRY(scratch->kernels->floors(world, rules, point, floors) ? SL_OK : SL_NO_MEMORY);
            SL_TRY(sl_has_solid_movers(world)
                       ? sl_ground_add_movers(world, scratch, rules, point, NULL)
                       : SL_OK);
            tidy_floors(world, scratch, point, firsts[i]);
            SL_TRY(floors->count > SL_MAX_FLOORS ? SL_LIMIT : SL_OK);
            statuses[i] = floors->count > firsts[i] ? SL_GROUND_FOUND : SL_GROUND_NONE;
        }
        firsts[i + 1] = (uint32_t)floors->count;
    }
    return SL_OK;
}

static sl_status pick_floors(const sl_world *world, sl_scratch *scratch,
                             const sl_ground_query *query, const sl_ground_rules *rules,
                             const sl_ground_columns *found) {
    scratch->kernels->ground(world, rules, query->points, query->count, found);
    for (size_t i = 0; sl_has_solid_movers(world) && i < query->count; i++) {
        if (found->statuses[i] != SL_GROUND_INVALID) {
            sl_floor best = {found->heights[i], found->triangles[i]};
            SL_TRY(sl_ground_add_movers(world, scratch, rules, &query->points[3 * i], &best));
            found->statuses[i] = best.triangle == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
            found->heights[i] = best.height;
            found->triangles[i] = best.triangle;
        }
    }
    return SL_OK;
}

static sl_status find_floors(const sl_world *world, sl_scratch *scratch,
                             const sl_ground_query *query, const sl_ground_rules *rules,
                             sl_ground_columns *found, sl_ground_result *result) {
    sl_columns *columns = &scratch->columns;
    bool all = query->pick == SL_PICK_ALL;
    found->statuses = sl_columns_take(columns, query->count, 1);
    uint32_t *firsts = all ? sl_columns_take(columns, query->count + 1, sizeof *firsts) : NULL;
    SL_TRY(columns->out_of_memory ? SL_NO_MEMORY : SL_OK);
    SL_TRY(firsts ? list_floors(world, scratch, query, rules, found->statuses, firsts) : SL_OK);
    size_t count = all ? scratch->floors.count : query->count;
    found->heights = sl_columns_take(columns, count, sizeof(float));
    found->triangles = sl_columns_take(columns, count, sizeof(int32_t));
    SL_TRY(columns->out_of_memory ? SL_NO_MEMORY : SL_OK);
    for (size_t i = 0; all && i < count; i++) {
        found->heights[i] = scratch->floors.items[i].height;
        found->triangles[i] = scratch->floors.items[i].triangle;
    }
    *result =
        (sl_ground_result){query->count, found->statuses, firsts, count, .heights = found->heights};
    return all ? SL_OK : pick_floors(world, scratch, query, rules, found);
}

static bool add_normals(const sl_world *world, sl_scratch *scratch, const int32_t *facets,
                        sl_ground_result *result) {
    float *normals = sl_columns_take(&scratch->columns, 3 * result->floor_count, sizeof *normals);
    for (size_t i = 0; normals && i < result->floor_count; i++) {
        sl_vec3 normal = {0, 0, 0};
        if (facets[i] != SL_NONE) {
            normal =
                sl_normalize(sl_triangle_normal(sl_scratch_triangle(world, scratch, facets[i])));
        }
        sl_vec3_store(&normals[3 * i], normal);
    }
    result->normals = normals;
    return normals;
}

static sl_floor find_floor(const sl_world *world, sl_scratch *scratch, sl_ground_rules *rules,
                           const float point[3]) {
    rules->selective = sl_any_object_has_left(world);
    rules->layers = UINT32_MAX;
    uint8_t status;
    sl_floor floor;
    scratch->kernels->ground(world, rules, point, 1,
                             &(sl_ground_columns){&status, &floor.height, &floor.triangle});
    return floor;
}

int32_t sl_ground_under(const sl_world *world, sl_scratch *scratch, const float point[3]) {
    sl_ground_rules rules = {.below = INFINITY, .tolerance = world->description.tolerance};
    return find_floor(world, scratch, &rules, point).triangle;
}

bool sl_is_on_ground(const sl_world *world, sl_scratch *scratch, const float point[3]) {
    sl_ground_rules rules = {0};
    sl_floor floor = find_floor(world, scratch, &rules, point);
    size_t facet_count = scratch->facets.count;
    bool failed = sl_ground_add_movers(world, scratch, &rules, point, &floor) != SL_OK;
    scratch->facets.count = facet_count;
    /* It can run out of memory only in keeping a floor that it found. */
    return failed || floor.triangle != SL_NONE;
}

sl_status sl_world_ground(const sl_world *world, sl_scratch *scratch, const sl_ground_query *query,
                          sl_ground_result *result, sl_error *error) {
    if (sl_ground_is_for_walkers(world, query)) {
        return sl_walker_ground(world, scratch, query, result, error);
    }
    *result = (sl_ground_result){0};
    sl_ground_rules rules;
    SL_TRY(sl_check_points(query->points, query->count, error));
    SL_TRY(sl_ground_rules_from(&rules, world, scratch, query, error));
    sl_columns_reset(&scratch->columns);
    scratch->facets.count = 0;
    sl_ground_columns columns;
    sl_ground_result found;
    sl_identities ids = {0};
    sl_status status = find_floors(world, scratch, query, &rules, &columns, &found);
    if (status == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT, "the points have more than %d floors, which is the limit",
                       SL_MAX_FLOORS);
    }
    if (status != SL_OK ||
        (query->normals && !add_normals(world, scratch, columns.triangles, &found)) ||
        (query->ids && !sl_identify(world, scratch, columns.triangles, found.floor_count, &ids))) {
        return SL_FAIL_MEMORY(error);
    }
    found.triangles = query->ids ? columns.triangles : NULL;
    found.objects = ids.objects;
    found.surfaces = ids.surfaces;
    found.movers = ids.movers;
    *result = found;
    return SL_OK;
}
