#include "collide/brushes.h"

static bool accepts(const sl_context *context, const sl_filter *filter, int32_t object) {
    const sl_object_info *info = &context->world->description.objects[object];
    return (info->flags & filter->flags) && (info->layers & filter->layers) &&
           !sl_object_has_moved(context->state, info, object) &&
           !sl_filter_ignores_object(filter, 0, object);
}

/* Of several, the first wins. Every sweep and move asks, so the loops have few branches. */
const sl_brush *WIDE_NAME(sl_find_brush)(const sl_context *context, const sl_filter *filter,
                                         sl_vec3 point, double margin) {
    const sl_brush_set *set = &context->world->brushes;
    sl_box box = sl_box_around(point);
    const sl_brush *found = NULL;
    uint32_t stack[(SL_BVH_MAX_DEPTH + 2) * SL_BVH_WIDTH];
    stack[0] = 0;
    uint64_t steps = 1;
    for (size_t height = 1; height > 0 && sl_work_add(&context->scratch->work, steps);) {
        uint32_t child = stack[--height];
        if (child & SL_BVH_LEAF) {
            const sl_brush *brush = &set->brushes[child & ~SL_BVH_LEAF];
            sl_polyhedron shape = {brush->planes, brush->plane_count, .tolerance = margin};
            if ((!found || brush < found) && sl_polyhedron_contains(&shape, point) &&
                accepts(context, filter, brush->object)) {
                found = brush;
            }
            steps = 1 + brush->plane_count;
            continue;
        }
        const sl_bvh_node *node = &set->tree[child];
        uint32_t touched = sl_bvh_test_box(node, &box);
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            height += wide_keep(stack + height, (wide_int)wide_load(node->children + lane),
                                touched >> lane & WIDE_ALL);
        }
        steps = 1;
    }
    return found;
}
