#include "queries/visibility/view.h"

static void add_side(sl_view_frustum *frustum, const sl_projection *projection,
                     sl_half_plane half) {
    sl_vec3 inward =
        sl_add(sl_add(sl_scale(projection->across, half.a), sl_scale(projection->upward, half.b)),
               sl_scale(projection->depth, half.c));
    frustum->planes[frustum->count++] = (sl_plane){sl_scale(inward, -1), 0};
}

void sl_view_frustum_from_outline(sl_view_frustum *frustum, const sl_projection *projection,
                                  sl_outline outline) {
    double left = INFINITY;
    double right = -INFINITY;
    double bottom = INFINITY;
    double top = -INFINITY;
    for (size_t i = 0; i < outline.count; i++) {
        left = sl_min(left, outline.x[i]);
        right = sl_max(right, outline.x[i]);
        bottom = sl_min(bottom, outline.y[i]);
        top = sl_max(top, outline.y[i]);
    }
    /* The bounding rectangle rejects large boxes that straddle both edges at a sharp corner. */
    frustum->count = 0;
    add_side(frustum, projection, (sl_half_plane){1, 0, SL_SCREEN_EPSILON - left});
    add_side(frustum, projection, (sl_half_plane){-1, 0, SL_SCREEN_EPSILON + right});
    add_side(frustum, projection, (sl_half_plane){0, 1, SL_SCREEN_EPSILON - bottom});
    add_side(frustum, projection, (sl_half_plane){0, -1, SL_SCREEN_EPSILON + top});
    frustum->planes[frustum->count++] = projection->near_plane;
    frustum->planes[frustum->count++] = projection->far_plane;
    for (size_t i = 0; i < outline.count; i++) {
        add_side(frustum, projection, sl_outline_edge(outline, i));
    }
}
