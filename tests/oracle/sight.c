#include "oracle/points.h"
#include "oracle/rational.h"

/* Spares the rationals most triangles: whether the line passes far outside an edge. */
static bool misses_plainly(const oracle_triangle *triangle, const float from[3],
                           const float to[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float low = triangle->bounds.min[axis];
        float high = triangle->bounds.max[axis];
        if ((from[axis] < low && to[axis] < low) || (from[axis] > high && to[axis] > high)) {
            return true;
        }
    }
    oracle_point line = minus(point_at(to), point_at(from));
    bool left = false;
    bool right = false;
    for (int i = 0; i < 3; i++) {
        oracle_point a = minus(point_at(triangle->vertices[i]), point_at(from));
        oracle_point b = minus(point_at(triangle->vertices[(i + 1) % 3]), point_at(from));
        double turn = inner(line, outer(a, b));
        double doubt = 1e-12 * sqrt(inner(line, line) * inner(a, a) * inner(b, b));
        left |= turn > doubt;
        right |= turn < -doubt;
    }
    return left && right;
}

static bool lies_on_plane(const oracle_triangle *triangle, const rational_point *normal,
                          const float end[3]) {
    rational_point offset;
    mpq_t height;
    mpq_t limit;
    mpq_t slack;
    rational_init_difference(&offset, end, triangle->vertices[0]);
    rational_init_dot(height, normal, &offset);
    rational_init_dot(limit, normal, normal);
    mpq_init(slack);
    double size = fmax(size_of(triangle->bounds.min, 3), size_of(triangle->bounds.max, 3));
    mpq_set_d(slack, pow(oracle_slack(fmax(size, size_of(end, 3))), 2));
    mpq_mul(limit, limit, slack);
    mpq_mul(height, height, height);
    bool on = mpq_cmp(height, limit) <= 0;
    mpq_clears(height, limit, slack, NULL);
    rational_clear(&offset);
    return on;
}

static float crossing(const oracle_triangle *triangle, const float from[3], const float to[3]) {
    rational_triangle exact;
    rational_point offset;
    rational_point direction;
    mpq_t t;
    rational_init_triangle(&exact, triangle);
    rational_init_difference(&offset, from, triangle->vertices[0]);
    rational_init_difference(&direction, to, from);
    mpq_init(t);
    bool crosses = rational_meet(t, &exact, &offset, &direction) && mpq_sgn(t) > 0 &&
                   mpq_cmp_si(t, 1, 1) < 0 && !lies_on_plane(triangle, &exact.normal, from) &&
                   !lies_on_plane(triangle, &exact.normal, to);
    float fraction = crosses ? rational_round(t) : INFINITY;
    mpq_clear(t);
    rational_clear(&direction);
    rational_clear(&offset);
    rational_clear_triangle(&exact);
    return fraction;
}

oracle_hit oracle_sight(const oracle *twin, const float from[3], const float to[3], uint32_t layers,
                        const bool *shut) {
    if (!oracle_is_valid(from) || !oracle_is_valid(to)) {
        return (oracle_hit){SL_SIGHT_INVALID, INFINITY, NULL};
    }
    oracle_hit nearest = {SL_SIGHT_CLEAR, INFINITY, NULL};
    for (size_t i = 0; i < twin->triangle_count; i++) {
        const oracle_triangle *triangle = &twin->triangles[i];
        bool counts = triangle->door != SL_NONE ? shut && shut[triangle->door]
                                                : (triangle->flags & SL_OBJECT_BLOCKS_SIGHT) &&
                                                      (triangle->layers & layers);
        if (counts && !misses_plainly(triangle, from, to)) {
            float fraction = crossing(triangle, from, to);
            if (fraction < nearest.fraction) {
                nearest = (oracle_hit){SL_SIGHT_BLOCKED, fraction, triangle};
            }
        }
    }
    return nearest;
}
