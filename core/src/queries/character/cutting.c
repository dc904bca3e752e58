#include "queries/character/cutting.h"

static size_t most_corners(sl_corner_run polygon, const sl_cutter *cutter) {
    return polygon.count + (size_t)cutter->count;
}

/* There is room for a part outside each plane, and then for two copies of the rest. */
bool sl_reserve_for_cut(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter) {
    size_t needed = corners->count + ((size_t)cutter->count + 2) * most_corners(polygon, cutter);
    return SL_RESERVE(*corners, needed);
}

static sl_plane plane_of(const sl_cutter *cutter, int index) {
    return (sl_plane){cutter->planes[index].normal, cutter->planes[index].offset + cutter->margin};
}

/* Returns the rest, which is inside all the planes. `keep` may be NULL. */
static const sl_vec3 *cut(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter,
                          sl_part_keeper *keep, void *data, size_t *rest_count) {
    size_t most = most_corners(polygon, cutter);
    sl_vec3 *spare = &corners->items[corners->count + (size_t)cutter->count * most];
    const sl_vec3 *rest = &corners->items[polygon.first];
    size_t count = polygon.count;
    for (int i = 0; i < cutter->count && count >= 3; i++) {
        sl_plane plane = plane_of(cutter, i);
        if (!(sl_polygon_side(rest, count, plane, 0) & SL_SIDE_BACK)) {
            continue;
        }
        if (keep) {
            keep(data, sl_polygon_clip(&corners->items[corners->count], rest, count, plane, 0));
        }
        sl_vec3 *inside = rest == spare ? spare + most : spare;
        count = sl_polygon_clip(inside, rest, count, sl_plane_flip(plane), 0);
        rest = inside;
    }
    *rest_count = count >= 3 ? count : 0;
    return rest;
}

void sl_cut_out(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter,
                sl_part_keeper *keep, void *data) {
    cut(corners, polygon, cutter, keep, data, &(size_t){0});
}

const sl_vec3 *sl_common_part(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter,
                              size_t *count) {
    /* Most polygons are wholly outside one plane, which is seen without clipping. */
    const sl_vec3 *whole = &corners->items[polygon.first];
    for (int i = 0; i < cutter->count; i++) {
        sl_plane plane = plane_of(cutter, i);
        size_t outside = 0;
        while (outside < polygon.count && sl_plane_distance(plane, whole[outside]) < 0) {
            outside++;
        }
        if (outside == polygon.count) {
            *count = 0;
            return whole;
        }
    }
    return cut(corners, polygon, cutter, NULL, NULL, count);
}

sl_vec3 sl_corners_mean(const sl_vec3 *corners, size_t count) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = sl_add(sum, corners[i]);
    }
    return sl_scale(sum, 1 / (double)count);
}
