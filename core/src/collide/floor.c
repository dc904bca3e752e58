#include "collide/floor.h"

#include "collide/grid_cast.h"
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
    bool out_of_memory;
} placed_floors;

static bool try_candidate(void *data, const sl_candidate *candidate) {
    placed_floors *search = data;
    sl_axis up = candidate->face.placed->up;
    if (sl_triangle_upness(candidate->triangle, up) <= 0) {
        return true;
    }
    sl_floor floor = {sl_floor_height(candidate->triangle, sl_plan_axes_for(up), search->point),
                      candidate->face};
    if (!sl_ground_range_holds(&search->range, floor.height) ||
        !sl_ground_rules_allow(search->rules, up, candidate->triangle,
                               sl_face_surface(floor.face))) {
        return true;
    }
    if (search->all) {
        search->out_of_memory = !SL_PUSH(*search->all, floor);
    } else if (sl_floor_is_better(search->rules->pick, &search->range, floor, search->best)) {
        search->best = floor;
    }
    return !search->out_of_memory;
}

static void search_meshes(const sl_context *context, sl_placed_tree meshes, placed_floors *search) {
    if (!meshes.nodes || search->out_of_memory) {
        return;
    }

    int up = sl_plan_axes_for(context->world->description.up).up;
    search->range = sl_ground_range_at(search->rules, search->point, up);
    float ends[2][3];
    memcpy(ends[0], search->point, sizeof ends[0]);
    memcpy(ends[1], search->point, sizeof ends[1]);
    /* The ray is kept short, since its margins grow with its length. */
    sl_box bounds = sl_bvh_node_box(meshes.nodes);
    ends[0][up] = (float)sl_min(search->range.highest, bounds.max[up]);
    ends[1][up] = (float)sl_max(search->range.lowest, bounds.min[up]);
    sl_filter filter = {.flags = SL_OBJECT_GROUND, .layers = search->rules->layers};
    sl_ray_cast cast = {context, &filter, 0, ends[0], ends[1], INFINITY, try_candidate, search};
    if (ends[0][up] >= ends[1][up]) {
        SL_KERNEL(context->scratch->path, sl_cast_ray)(&cast, false, meshes);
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
    const sl_work *work = &context->scratch->work;
    for (size_t i = 0; meshes.nodes && i < count && !sl_work_is_stopped(work); i++) {
        if (found->statuses[i] == SL_GROUND_INVALID) {
            continue;
        }
        placed_floors search = {rules, &points[3 * i],
                                .best = {found->heights[i], sl_face_column_get(found->faces, i)}};
        search_meshes(context, meshes, &search);
        found->statuses[i] =
            search.best.face.triangle == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
        found->heights[i] = search.best.height;
        sl_face_column_set(found->faces, i, search.best.face);
    }
}

static void pick_static(const sl_context *context, const sl_ground_rules *rules,
                        const float *points, size_t count, const sl_floor_columns *found) {
    SL_KERNEL(context->scratch->path, sl_grid_pick)(context, rules, points, count, found);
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
    placed_floors search = {rules, point, .all = floors};
    search.out_of_memory =
        !SL_KERNEL(context->scratch->path, sl_grid_list)(context, rules, point, floors);
    search_meshes(context, fixed_ground(context), &search);
    search_meshes(context, moved_ground(context), &search);
    return !search.out_of_memory;
}
