/* Culling billboards by portals. Each is placed in clusters as a mover with its bounds would be. */
#include "games/billboards/draw_list.h"
#include "queries/visibility/locate.h"

static sl_box bounds_of(const sl_draw_list *list, const sl_billboards *billboards, size_t index) {
    const float *size = sl_billboard_size(billboards, index);
    sl_vec3 pivot = sl_vec3_load(&billboards->pivots[3 * index]);
    sl_vec3 reach = sl_add(sl_scale(sl_abs(list->right), size[0] / 2.0),
                           sl_scale(sl_abs(list->up), size[1] / 2.0));
    sl_box box = sl_box_around(sl_sub(pivot, reach));
    sl_box_add_vec3(&box, sl_add(pivot, reach));
    return box;
}

static bool any_node_shows(sl_visibility *visibility, const sl_sparse_set *nodes,
                           const sl_box *box) {
    for (size_t i = 0; i < nodes->members.count && sl_work_add(visibility->traversal.work, 1);
         i++) {
        if (sl_visibility_view_of(visibility, (uint32_t)nodes->members.items[i], box)) {
            return true;
        }
    }
    return false;
}

bool sl_draw_list_cull_by_portals(sl_draw_list *list, sl_visibility *visibility) {
    if (!sl_visibility_traverse(visibility)) {
        return false;
    }
    sl_depth_columns *drawn = &list->drawn;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const sl_billboard_source *source = sl_draw_list_source(list, drawn->numbers[i]);
        size_t index = drawn->numbers[i] - source->first_number;
        sl_box box = bounds_of(list, &source->billboards, index);
        int32_t system = sl_system_by_ground(&visibility->context, &box);
        const sl_sparse_set *nodes = sl_locate_box(&visibility->context, &box, &system);
        if (!nodes) {
            return false;
        }
        if (any_node_shows(visibility, nodes, &box)) {
            drawn->depths[kept] = drawn->depths[i];
            drawn->numbers[kept++] = drawn->numbers[i];
        } else if (source->set == SL_NONE) {
            drawn->statuses[index] = SL_BILLBOARD_DROPPED;
        }
    }
    list->count = kept;
    return !sl_work_is_stopped(visibility->traversal.work);
}
