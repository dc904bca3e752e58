#include "math/crossing.h"

#include "math/plan.h"

static const sl_crossing no_crossing = {NAN, NULL};

/* The factor keeps a distance of exactly the slack inside, however a length was rounded. */
static double slack_at(float triangle_size, const float end[3]) {
    return sl_rounding_slack(sl_maxf(triangle_size, sl_point_size(end))) * (1 + 0x1p-24);
}

/* The ends must be on opposite sides of the plane. The line passes inside when it turns the same
 * way about all three edges. Neighbours compute a shared edge's turn alike, so nothing slips
 * between them. */
static float fraction_inside(const sl_triangle *triangle, const float from[3], const float to[3],
                             sl_end_heights heights) {
    const float(*vertices)[3] = triangle->vertices;
    for (int i = 0; i < 3; i++) {
        int turn = sl_volume_sign(from, vertices[i], vertices[(i + 1) % 3], to);
        if (heights.from > 0 ? turn > 0 : turn < 0) {
            return NAN;
        }
    }
    return (float)SL_FRACTION_BETWEEN(heights.from, heights.to);
}

/* Seen from above, whether the line starts in the triangle and does not leave it at once. A line
 * that starts on a ridge is thus hidden only by the side that it runs under. */
static bool starts_inside(const sl_triangle *triangle, sl_plan_axes axes, const float start[3],
                          const float end[3]) {
    int x = axes.across;
    int y = axes.along;
    for (int i = 0; i < 3; i++) {
        const float *a = triangle->vertices[i];
        const float *b = triangle->vertices[(i + 1) % 3];
        double side = sl_area(a[x], a[y], b[x], b[y], start[x], start[y]);
        if (side < 0 || (side == 0 && sl_area(a[x], a[y], b[x], b[y], end[x], end[y]) < 0)) {
            return false;
        }
    }
    return true;
}

sl_crossing sl_line_crosses(const sl_triangle *triangle, sl_axis up, const float from[3],
                            const float to[3]) {
    sl_end_heights heights = sl_heights_over(triangle, from, to);
    if (!(sl_min(heights.from, heights.to) < 0)) {
        return no_crossing;
    }
    /* Most lines that come this far pass just outside an edge, so that is tested first. */
    bool opposite = sl_max(heights.from, heights.to) > 0;
    float fraction = opposite ? fraction_inside(triangle, from, to, heights) : NAN;
    if (opposite && isnan(fraction)) {
        return no_crossing;
    }
    sl_box box = sl_triangle_box(triangle);
    float size = sl_box_size(&box);
    sl_vec3 normal = sl_triangle_normal(triangle);
    double length = sl_length(normal);
    bool from_on_plane = fabs(heights.from) <= slack_at(size, from) * length;
    bool to_on_plane = fabs(heights.to) <= slack_at(size, to) * length;
    if (!from_on_plane && !to_on_plane) {
        return (sl_crossing){fraction, NULL};
    }

    const float *end = from_on_plane ? from : to;
    double height = from_on_plane ? heights.from : heights.to;
    double other_height = from_on_plane ? heights.to : heights.from;
    double upness = up == SL_AXIS_Y ? normal.y : normal.z;
    if ((from_on_plane && to_on_plane) || upness <= 0 || other_height > 0) {
        return no_crossing;
    }
    if (opposite) {
        return (sl_crossing){fraction, end};
    }
    bool rests = -height <= slack_at(size, end) * upness &&
                 starts_inside(triangle, sl_plan_axes_for(up), end, from_on_plane ? to : from);
    return rests ? (sl_crossing){from_on_plane ? 0.0F : 1.0F, end} : no_crossing;
}

sl_vec3 sl_crossing_normal(sl_crossing crossing, const sl_triangle *triangle, const float from[3],
                           const float to[3]) {
    return crossing.resting_end == from ? sl_scale(sl_triangle_facing(triangle, to), -1)
                                        : sl_triangle_facing(triangle, from);
}
