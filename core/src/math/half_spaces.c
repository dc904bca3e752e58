/* The planes are added one at a time. If the answer so far is behind a new one, the next answer
 * lies in that plane, which leaves the same problem in one dimension fewer. */
#include "math/half_spaces.h"

/* Directions that are closer than this, in radians, count as parallel. */
static const double least_angle = 0x1p-16;

/* A plane, a line or a point, with the point of it that is nearest to the target. */
typedef struct flat {
    sl_vec3 nearest;
    sl_vec3 fixed[3]; /* Unit directions at right angles to it, and to each other. */
    int fixed_count;
} flat;

static bool project(const sl_plane *planes, size_t count, const flat *within, double slack,
                    sl_vec3 *answer) {
    *answer = within->nearest;
    for (size_t i = 0; i < count; i++) {
        if (sl_plane_distance(planes[i], *answer) >= -slack) {
            continue;
        }
        sl_vec3 way = planes[i].normal;
        for (int j = 0; j < within->fixed_count; j++) {
            way = sl_sub(way, sl_scale(within->fixed[j], sl_dot(way, within->fixed[j])));
        }
        double length = sl_length(way);
        if (within->fixed_count == 3 || length < least_angle) {
            return false;
        }
        flat inner = *within;
        way = sl_scale(way, 1 / length);
        inner.fixed[inner.fixed_count++] = way;
        inner.nearest = sl_sub(
            within->nearest, sl_scale(way, sl_plane_distance(planes[i], within->nearest) / length));
        if (!project(planes, i, &inner, slack, answer)) {
            return false;
        }
    }
    return true;
}

bool sl_project_into(const sl_plane *planes, size_t count, sl_vec3 *point) {
    double size = sl_largest_coordinate(*point);
    for (size_t i = 0; i < count; i++) {
        size = sl_max(size, -planes[i].offset);
    }
    /* With this slack, the second of two planes that count as parallel is met with the first. */
    bool found = project(planes, count, &(flat){.nearest = *point}, 2 * least_angle * size, point);
    *point = found ? *point : (sl_vec3){0, 0, 0};
    return found;
}
