#include "oracle/points.h"
#include "oracle/rational.h"

static double size_of_triangle(const oracle_triangle *triangle) {
    return fmax(size_of(triangle->bounds.min, 3), size_of(triangle->bounds.max, 3));
}

/* Spares the rationals most triangles: whether the line passes far outside an edge. */
static bool misses_plainly(const oracle_triangle *triangle, const float from[3],
                           const float to[3]) {
    double near = 0x1p-18 * size_of_triangle(triangle);
    bool from_near = true;
    bool to_near = true;
    for (int axis = 0; axis < 3; axis++) {
        double low = triangle->bounds.min[axis] - near;
        double high = triangle->bounds.max[axis] + near;
        if ((from[axis] < low && to[axis] < low) || (from[axis] > high && to[axis] > high)) {
            return true;
        }
        from_near &= from[axis] >= low && from[axis] <= high;
        to_near &= to[axis] >= low && to[axis] <= high;
    }
    if (from_near || to_near) {
        return false;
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

typedef struct line_end {
    const float *point;
    int side; /* 1 in front of the plane, -1 behind, and 0 exactly on it. */
    double slack;
    bool on_plane; /* Within the slack. */
} line_end;

static line_end end_against(const oracle_triangle *triangle, const rational_point *normal,
                            const float point[3]) {
    line_end end = {point,
                    .slack = oracle_slack(fmax(size_of_triangle(triangle), size_of(point, 3)))};
    rational_point offset;
    mpq_t height;
    mpq_t limit;
    mpq_t slack;
    rational_init_difference(&offset, point, triangle->vertices[0]);
    rational_init_dot(height, normal, &offset);
    rational_init_dot(limit, normal, normal);
    mpq_init(slack);
    mpq_set_d(slack, end.slack * end.slack);
    mpq_mul(limit, limit, slack);
    end.side = mpq_sgn(height);
    mpq_mul(height, height, height);
    end.on_plane = mpq_cmp(height, limit) <= 0;
    mpq_clears(height, limit, slack, NULL);
    rational_clear(&offset);
    return end;
}

/* Infinity unless the line passes through the triangle between its ends. */
static float fraction_through(const oracle_triangle *triangle, const rational_triangle *exact,
                              const float from[3], const float to[3]) {
    rational_point offset;
    rational_point direction;
    mpq_t t;
    rational_init_difference(&offset, from, triangle->vertices[0]);
    rational_init_difference(&direction, to, from);
    mpq_init(t);
    bool crosses =
        rational_meet(t, exact, &offset, &direction) && mpq_sgn(t) > 0 && mpq_cmp_si(t, 1, 1) < 0;
    float fraction = crosses ? rational_round(t) : INFINITY;
    mpq_clear(t);
    rational_clear(&direction);
    rational_clear(&offset);
    return fraction;
}

/* Whether the triangle is straight over the line's first instant, by no more than the slack. The
 * instant, 2^-1000 of the way, is shorter than any gap between floats. */
static bool covers(const oracle_triangle *triangle, const rational_triangle *exact, int up,
                   line_end end, const float toward[3]) {
    float rise[3] = {0, 0, 0};
    rise[up] = 1;
    rational_point offset;
    rational_point upward;
    rational_point instant;
    mpq_t gap;
    mpq_t slack;
    rational_init_difference(&offset, end.point, triangle->vertices[0]);
    rational_init_difference(&upward, rise, (const float[]){0, 0, 0});
    rational_init_difference(&instant, toward, end.point);
    mpq_inits(gap, slack, NULL);
    mpq_set_d(slack, end.slack);
    bool covered = rational_meet(gap, exact, &offset, &upward) && mpq_cmp(gap, slack) <= 0;
    for (int axis = 0; axis < 3; axis++) {
        mpq_div_2exp(instant.xyz[axis], instant.xyz[axis], 1000);
        mpq_add(offset.xyz[axis], offset.xyz[axis], instant.xyz[axis]);
    }
    covered = covered && rational_meet(gap, exact, &offset, &upward);
    mpq_clears(gap, slack, NULL);
    rational_clear(&instant);
    rational_clear(&upward);
    rational_clear(&offset);
    return covered;
}

static bool is_on_ground(const oracle *reference, const oracle_triangle *triangle,
                         const float end[3]) {
    oracle_floor floors[ORACLE_MAX_FLOORS];
    sl_ground_query here = {.above = {true, 0}, .below = {true, 0}};
    return triangle->door == SL_NONE && ((triangle->flags & SL_OBJECT_GROUND) ||
                                         oracle_ground(reference, &here, end, floors) > 0);
}

static oracle_hit crossing(const oracle *reference, const oracle_triangle *triangle,
                           const float from[3], const float to[3]) {
    int up = reference->scene->up == SL_AXIS_Y ? 1 : 2;
    rational_triangle exact;
    rational_init_triangle(&exact, triangle);
    line_end origin = end_against(triangle, &exact.normal, from);
    line_end target = end_against(triangle, &exact.normal, to);
    oracle_hit hit = {SL_SIGHT_BLOCKED, fraction_through(triangle, &exact, from, to), triangle,
                      origin.side > 0 || origin.on_plane};
    if (origin.on_plane || target.on_plane) {
        line_end end = origin.on_plane ? origin : target;
        line_end other = origin.on_plane ? target : origin;
        bool from_below = !other.on_plane && other.side < 0 && mpq_sgn(exact.normal.xyz[up]) > 0;
        if (from_below && end.side <= 0 && covers(triangle, &exact, up, end, other.point)) {
            hit.fraction = origin.on_plane ? 0 : 1;
        }
        if (!from_below ||
            (hit.fraction < INFINITY && !is_on_ground(reference, triangle, end.point))) {
            hit.fraction = INFINITY;
        }
    }
    rational_clear_triangle(&exact);
    return hit;
}

oracle_hit oracle_sight(const oracle *reference, const float from[3], const float to[3],
                        uint32_t layers, const bool *shut) {
    if (!oracle_is_valid(from) || !oracle_is_valid(to)) {
        return (oracle_hit){.status = SL_SIGHT_INVALID, .fraction = INFINITY};
    }
    oracle_hit nearest = {.status = SL_SIGHT_CLEAR, .fraction = INFINITY};
    uint32_t blocking = SL_OBJECT_BLOCKS_SIGHT;
    if (__builtin_popcount(layers) <= __builtin_popcount(~layers)) {
        blocking |= SL_OBJECT_BLOCKS_SIGHT_BY_LAYER;
    }
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        bool counts = triangle->door != SL_NONE
                          ? shut && shut[triangle->door]
                          : (triangle->flags & blocking) && (triangle->layers & layers);
        if (counts && !misses_plainly(triangle, from, to)) {
            oracle_hit hit = crossing(reference, triangle, from, to);
            nearest = hit.fraction < nearest.fraction ? hit : nearest;
        }
    }
    return nearest;
}
