#include "queries/visibility/view.h"

static void add_side(sl_pyramid *pyramid, const sl_projection *lens, sl_half half) {
    sl_vec3 inward = sl_add(sl_add(sl_scale(lens->across, half.a), sl_scale(lens->upward, half.b)),
                            sl_scale(lens->depth, half.c));
    pyramid->planes[pyramid->count++] = (sl_plane){sl_scale(inward, -1), 0};
}

void sl_pyramid_from_outline(sl_pyramid *pyramid, const sl_projection *lens, sl_outline outline) {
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
    /* The bounds reject large boxes that pass each side of a sharp corner. */
    pyramid->count = 0;
    add_side(pyramid, lens, (sl_half){1, 0, SL_HAIR - left});
    add_side(pyramid, lens, (sl_half){-1, 0, SL_HAIR + right});
    add_side(pyramid, lens, (sl_half){0, 1, SL_HAIR - bottom});
    add_side(pyramid, lens, (sl_half){0, -1, SL_HAIR + top});
    pyramid->planes[pyramid->count++] = lens->near_plane;
    pyramid->planes[pyramid->count++] = lens->far_plane;
    for (size_t i = 0; i < outline.count; i++) {
        add_side(pyramid, lens, sl_outline_edge(outline, i));
    }
}
