#include "collide/brushes.h"

static bool accepts(const sl_context *context, const sl_filter *filter, int32_t object) {
    const sl_object_info *info = &context->world->description.objects[object];
    return (info->flags & filter->flags) && (info->layers & filter->layers) &&
           !sl_object_has_moved(context->state, info, object) &&
           !sl_filter_ignores_object(filter, 0, object);
}

/* Of several, the first wins. */
const sl_brush *sl_find_brush(const sl_context *context, const sl_filter *filter, sl_vec3 point,
                              double margin) {
    const sl_brush_set *set = &context->world->brushes;
    sl_work *work = &context->scratch->work;
    sl_box box = sl_box_around(point);
    sl_box_search search;
    sl_box_search_begin(&search, set->tree, &box);
    const sl_brush *found = NULL;
    for (int32_t index; (index = sl_box_search_next(&search)) != SL_NONE &&
                        sl_work_add(work, 1 + set->brushes[index].plane_count);) {
        const sl_brush *brush = &set->brushes[index];
        sl_volume_shape shape = {brush->planes, brush->plane_count, .tolerance = margin};
        if ((!found || brush < found) && sl_volume_contains(&shape, point) &&
            accepts(context, filter, brush->object)) {
            found = brush;
        }
    }
    sl_work_add(work, search.cursor.steps);
    return found;
}
