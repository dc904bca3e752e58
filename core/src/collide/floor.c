#include "collide/floor.h"

#include "collide/grid_cast.h"
#include "collide/height_cast.h"
#include "collide/ray_cast.h"

bool sl_ground_rules_allow(const sl_ground_rules *rules, sl_axis up, const sl_triangle *triangle,
                           int32_t surface) {
    return (!rules->surfaces ||
            (surface != SL_NONE && sl_sparse_set_has(rules->surfaces, (uint32_t)surface))) &&
           (rules->min_up <= 0 || sl_triangle_upness(triangle, up) >=
                                      rules->min_up * sl_length(sl_triangle_normal(triangle)));
}

bool sl_ground_allows(const sl_context *context, const sl_ground_rules *rules, int32_t triangle) {
    const sl_world_data *world = context->world;
    int32_t object = world->mesh.owners[triangle];
    const sl_object_info *info = &world->description.objects[object];
    return (info->layers & rules->layers) && !sl_object_has_moved(context->state, info, object) &&
           sl_ground_rules_allow(rules, world->description.up, &world->mesh.triangles[triangle],
                                 world->mesh.surfaces[triangle]);
}

/* The floors of placed meshes at one point go to a list, or else compete with the best so far. */
typedef struct placed_floors {
    const sl_ground_rules *rules;
    const float *point;
    sl_floor best;
    sl_floors *all;
    sl_ground_range range;
    sl_ray_cast *cast;
    float ends[2][3]; /* The higher first. */
    bool out_of_memory;
} placed_floors;

/* No floor under this can be picked any more. */
static double lowest_rival(const placed_floors *search) {
    return search->rules->pick == SL_PICK_HIGHEST && search->best.face.triangle != SL_NONE
               ? sl_min(search->best.height, search->range.ceiling)
               : search->range.lowest;
}

static bool try_candidate(void *data, const sl_candidate *candidate) {
    placed_floors *search = data;
    sl_axis up = candidate->face.placed->up;
    if (sl_triangle_upness(candidate->triangle, up) <= 0) {
        return true;
    }
    sl_plan_axes axes = sl_plan_axes_for(up);
    sl_floor floor = {sl_floor_height(candidate->triangle, axes, search->point), candidate->face};
    if (!sl_ground_range_holds(&search->range, floor.height) ||
        !sl_ground_rules_allow(search->rules, up, candidate->triangle,
                               sl_face_surface(floor.face))) {
        return true;
    }
    if (search->all) {
        search->out_of_memory = !SL_PUSH(*search->all, floor);
    } else if (sl_floor_is_better(search->rules->pick, &search->range, floor, search->best)) {
        search->best = floor;
        double top = search->ends[0][axes.up];
        double length = top - search->ends[1][axes.up];
        search->cast->fraction =
            length > 0 ? (float)sl_max((top - lowest_rival(search)) / length, 0) : INFINITY;
    }
    return !search->out_of_memory;
}

/* Makes the search's cast, within the bounds of all the meshes. False if none of it is left. */
static bool aim(placed_floors *search, const sl_context *context, const sl_filter *filter,
                const sl_box *bounds) {
    int up = sl_plan_axes_for(context->world->description.up).up;
    search->range = sl_ground_range_at(search->rules, search->point, up);
    float(*ends)[3] = search->ends;
    memcpy(ends[0], search->point, sizeof ends[0]);
    memcpy(ends[1], search->point, sizeof ends[1]);
    /* The ray is kept short, since its margins grow with its length. */
    ends[0][up] = (float)sl_min(search->range.highest, bounds->max[up]);
    ends[1][up] = (float)sl_max(lowest_rival(search), bounds->min[up]);
    *search->cast =
        (sl_ray_cast){context, filter, 0, ends[0], ends[1], INFINITY, try_candidate, search};
    return ends[0][up] >= ends[1][up];
}

static void list_in_meshes(const sl_context *context, sl_placed_tree meshes,
                           placed_floors *search) {
    if (meshes.nodes && !search->out_of_memory) {
        sl_filter filter = {.flags = SL_OBJECT_GROUND, .layers = search->rules->layers};
        sl_box bounds = sl_bvh_node_box(meshes.nodes);
        sl_cast_rays(context, search->cast, aim(search, context, &filter, &bounds), meshes);
    }
}

static sl_placed_tree fixed_ground(const sl_context *context) {
    return context->world->fixed.flags & SL_OBJECT_GROUND ? sl_fixed_tree(context->world)
                                                          : (sl_placed_tree){0};
}

static sl_placed_tree moved_ground(const sl_context *context) {
    return sl_mover_tree(context->state, &context->state->movers.tree);
}

static void pick_in_meshes(const sl_context *context, sl_placed_tree meshes,
                           const sl_ground_rules *rules, const float *points, size_t count,
                           const sl_floor_columns *found) {
    if (!meshes.nodes) {
        return;
    }
    sl_filter filter = {.flags = SL_OBJECT_GROUND, .layers = rules->layers};
    sl_box bounds = sl_bvh_node_box(meshes.nodes);
    sl_ray_cast casts[SL_RAY_BATCH];
    placed_floors searches[SL_RAY_BATCH];
    for (size_t item = 0; item < count && !sl_work_is_stopped(&context->scratch->work);) {
        size_t aimed = 0;
        for (; aimed < SL_RAY_BATCH && item < count; item++) {
            placed_floors *search = &searches[aimed];
            search->rules = rules;
            search->point = &points[3 * item];
            search->best = (sl_floor){found->heights[item], sl_face_column_get(found->faces, item)};
            search->all = NULL;
            search->cast = &casts[aimed];
            search->out_of_memory = false;
            aimed += found->statuses[item] != SL_GROUND_INVALID &&
                     aim(search, context, &filter, &bounds);
        }
        sl_cast_rays(context, casts, aimed, meshes);
        for (const placed_floors *search = searches; search < searches + aimed; search++) {
            size_t i = (size_t)(search->point - points) / 3;
            found->statuses[i] =
                search->best.face.triangle == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
            found->heights[i] = search->best.height;
            sl_face_column_set(found->faces, i, search->best.face);
        }
    }
}

static void pick_static(const sl_context *context, const sl_ground_rules *rules,
                        const float *points, size_t count, const sl_floor_columns *found) {
    SL_KERNEL(context->scratch->path, sl_grid_pick)(context, rules, points, count, found);
    if (context->world->terrain.tree) {
        SL_KERNEL(context->scratch->path, sl_pick_terrain)(context, rules, points, count, found);
    }
    pick_in_meshes(context, fixed_ground(context), rules, points, count, found);
}

void sl_find_floors(const sl_context *context, const sl_ground_rules *rules, const float *points,
                    size_t count, const sl_floor_columns *found) {
    pick_static(context, rules, points, count, found);
    pick_in_meshes(context, moved_ground(context), rules, points, count, found);
}

static sl_floor pick_one(sl_pick_kernel *pick, const sl_context *context,
                         const sl_ground_rules *rules, const float point[3]) {
    uint8_t status;
    sl_floor floor;
    pick(context, rules, point, 1,
         &(sl_floor_columns){&status, &floor.height, {&floor.face.placed, &floor.face.triangle}});
    return floor;
}

sl_floor sl_find_floor(const sl_context *context, const sl_ground_rules *rules,
                       const float point[3]) {
    return pick_one(sl_find_floors, context, rules, point);
}

sl_floor sl_find_static_floor(const sl_context *context, const sl_ground_rules *rules,
                              const float point[3]) {
    return pick_one(pick_static, context, rules, point);
}

bool sl_list_floors(const sl_context *context, const sl_ground_rules *rules, const float point[3],
                    sl_floors *floors) {
    sl_ray_cast cast;
    placed_floors search = {rules, point, SL_NO_FLOOR, floors, .cast = &cast};
    search.out_of_memory =
        !SL_KERNEL(context->scratch->path, sl_grid_list)(context, rules, point, floors);
    list_in_meshes(context, sl_terrain_tree(context->world), &search);
    list_in_meshes(context, fixed_ground(context), &search);
    list_in_meshes(context, moved_ground(context), &search);
    return !search.out_of_memory;
}
