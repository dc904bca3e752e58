#include "sight/crossing.h"

#include "math/exact.h"

static bool is_on_plane(double height, double normal_length, float size, const float point[3]) {
    /* The factor keeps a distance of exactly the slack inside, however the length was rounded. */
    double slack = sl_rounding_slack(sl_maxf(size, sl_point_size(point))) * (1 + 0x1p-24);
    return fabs(height) <= slack * normal_length;
}

float sl_crossing(const sl_triangle *triangle, const float from[3], const float to[3]) {
    const float(*vertices)[3] = triangle->vertices;
    sl_end_heights heights = sl_heights_over(triangle, from, to);
    if (!(sl_min(heights.from, heights.to) < 0 && sl_max(heights.from, heights.to) > 0)) {
        return NAN;
    }
    sl_box box = sl_triangle_box(triangle);
    double normal_length = sl_length(sl_triangle_normal(triangle));
    if (is_on_plane(heights.from, normal_length, sl_box_size(&box), from) ||
        is_on_plane(heights.to, normal_length, sl_box_size(&box), to)) {
        return NAN;
    }
    /* The line passes inside when it turns the same way about all three edges. Neighbours compute
     * a shared edge's turn alike, so nothing slips between them. */
    for (int i = 0; i < 3; i++) {
        int turn = sl_volume_sign(from, vertices[i], vertices[(i + 1) % 3], to);
        if (heights.from > 0 ? turn > 0 : turn < 0) {
            return NAN;
        }
    }
    return (float)SL_FRACTION_BETWEEN(heights.from, heights.to);
}
