/* Culling billboards by portals. Each is placed in clusters as a mover with its bounds would be. */
#include "games/billboards/draw_list.h"
#include "queries/visibility/locate.h"
#include "queries/visibility/visibility.h"

static sl_box bounds_of(const sl_draw_list *lineup, const sl_billboards *billboards, size_t index) {
    const float *size = sl_billboard_size(billboards, index);
    sl_vec3 pivot = sl_vec3_load(&billboards->pivots[3 * index]);
    sl_vec3 reach = sl_add(sl_scale(sl_abs(lineup->right), size[0] / 2.0),
                           sl_scale(sl_abs(lineup->up), size[1] / 2.0));
    sl_box box = sl_box_around(sl_sub(pivot, reach));
    sl_box_add_vec3(&box, sl_add(pivot, reach));
    return box;
}

static bool any_home_shows(sl_scratch *scratch, const sl_box *box) {
    const sl_sparse_set *homes = &scratch->clusters;
    for (size_t i = 0; i < homes->members.count; i++) {
        uint32_t node = (uint32_t)homes->members.items[i];
        for (const sl_view *view = NULL; (view = sl_visibility_next_view(scratch, node, view));) {
            if (sl_visibility_shows(scratch, view, box)) {
                return true;
            }
        }
    }
    return false;
}

bool sl_draw_list_drop_hidden(sl_draw_list *lineup, const sl_world *world, sl_scratch *scratch) {
    if (!sl_visibility_walk(world, scratch, 0)) {
        return false;
    }
    sl_depth_columns *drawn = &lineup->drawn;
    size_t kept = 0;
    for (size_t i = 0; i < lineup->count; i++) {
        const sl_source *source = sl_draw_list_source(lineup, drawn->numbers[i]);
        size_t index = drawn->numbers[i] - source->first_number;
        sl_box box = bounds_of(lineup, &source->billboards, index);
        int32_t system = SL_AUTOMATIC;
        if (!sl_place_box(world, scratch, &box, &system)) {
            return false;
        }
        if (any_home_shows(scratch, &box)) {
            drawn->depths[kept] = drawn->depths[i];
            drawn->numbers[kept++] = drawn->numbers[i];
        } else if (source->set == SL_NONE) {
            drawn->statuses[index] = SL_BILLBOARD_DROPPED;
        }
    }
    lineup->count = kept;
    return true;
}
