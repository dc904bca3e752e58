#include "oracle/bodies.h"

#include "oracle/points.h"

oracle_body oracle_body_from(const sl_sweep_query *query, sl_axis up) {
    if (query->box_count > 0) {
        return (oracle_body){point_at(query->box), point_at(query->box + 3), 0};
    }
    oracle_point upward = {0, up == SL_AXIS_Y, up == SL_AXIS_Z};
    double radius = query->radius;
    return query->height > 0
               ? (oracle_body){times(radius, upward), times(query->height - radius, upward), radius}
               : (oracle_body){.radius = radius};
}

static double largest(oracle_point p) {
    return fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z)));
}

double oracle_skin(oracle_body body, oracle_point position) {
    oracle_point half = times(0.5, minus(body.high, body.low));
    oracle_point center = plus(position, plus(body.low, half));
    return fmax((fmin(half.x, fmin(half.y, half.z)) + body.radius) / 1024,
                0x1p-21 * (largest(center) + largest(half) + body.radius));
}

oracle_body oracle_body_grown(oracle_body body, double growth) {
    oracle_point all = {growth, growth, growth};
    return body.radius > 0 ? (oracle_body){body.low, body.high, body.radius + growth}
                           : (oracle_body){minus(body.low, all), plus(body.high, all), 0};
}

static double length_of(oracle_point p) {
    return sqrt(inner(p, p));
}

static double to_segment(oracle_point point, oracle_point a, oracle_point b) {
    oracle_point run = minus(b, a);
    double along = inner(run, run) > 0 ? inner(minus(point, a), run) / inner(run, run) : 0;
    return length_of(minus(point, plus(a, times(fmin(fmax(along, 0), 1), run))));
}

/* A flat convex polygon. */
typedef struct polygon {
    oracle_point corners[32];
    int count;
} polygon;

static oracle_point corner(const polygon *shape, int i) {
    return shape->corners[i % shape->count];
}

static oracle_point normal_of(const polygon *shape) {
    return outer(minus(corner(shape, 1), corner(shape, 0)),
                 minus(corner(shape, 2), corner(shape, 1)));
}

static bool is_over(const polygon *shape, oracle_point point) {
    oracle_point normal = normal_of(shape);
    bool over = inner(normal, normal) > 0;
    for (int i = 0; over && i < shape->count; i++) {
        oracle_point edge = minus(corner(shape, i + 1), corner(shape, i));
        over = inner(outer(edge, minus(point, corner(shape, i))), normal) >= 0;
    }
    return over;
}

static double height_over(const polygon *shape, oracle_point point) {
    return inner(unit(normal_of(shape)), minus(point, corner(shape, 0)));
}

static double to_polygon(oracle_point point, const polygon *shape) {
    double distance = is_over(shape, point) ? fabs(height_over(shape, point)) : INFINITY;
    for (int i = 0; i < shape->count; i++) {
        distance = fmin(distance, to_segment(point, corner(shape, i), corner(shape, i + 1)));
    }
    return distance;
}

/* Between the insides of two segments, or infinity if they are nearest at an end. */
static double between_lines(oracle_point a, oracle_point b, oracle_point c, oracle_point d) {
    oracle_point normal = outer(minus(b, a), minus(d, c));
    double s = inner(outer(minus(c, a), minus(d, c)), normal) / inner(normal, normal);
    return s > 0 && s < 1 ? to_segment(plus(a, times(s, minus(b, a))), c, d) : INFINITY;
}

static double from_outline(const polygon *one, const polygon *other) {
    double distance = INFINITY;
    for (int i = 0; i < one->count; i++) {
        oracle_point a = corner(one, i);
        oracle_point b = corner(one, i + 1);
        double crossing = height_over(other, a) / (height_over(other, a) - height_over(other, b));
        if (crossing >= 0 && crossing <= 1) {
            distance = fmin(distance, to_polygon(plus(a, times(crossing, minus(b, a))), other));
        }
        distance = fmin(distance, to_polygon(a, other));
        for (int j = 0; j < other->count; j++) {
            distance = fmin(distance, between_lines(a, b, corner(other, j), corner(other, j + 1)));
        }
    }
    return distance;
}

static polygon outline_of(const oracle_triangle *triangle, oracle_point origin) {
    polygon shape = {.count = 3};
    for (int i = 0; i < 3; i++) {
        shape.corners[i] = minus(point_at(triangle->vertices[i]), origin);
    }
    return shape;
}

/* Keeps what is no farther along the direction than the moving box gets. */
static polygon cut(const polygon *shape, oracle_point direction, oracle_body box,
                   oracle_point run) {
    double reach = fmax(inner(direction, run), 0) +
                   direction.x * (direction.x > 0 ? box.high : box.low).x +
                   direction.y * (direction.y > 0 ? box.high : box.low).y +
                   direction.z * (direction.z > 0 ? box.high : box.low).z;
    polygon kept = {.count = 0};
    for (int i = 0; i < shape->count; i++) {
        oracle_point a = corner(shape, i);
        oracle_point b = corner(shape, i + 1);
        double past_a = inner(direction, a) - reach;
        double past_b = inner(direction, b) - reach;
        if (past_a <= 0) {
            kept.corners[kept.count++] = a;
        }
        if (past_a * past_b < 0) {
            kept.corners[kept.count++] = plus(a, times(past_a / (past_a - past_b), minus(b, a)));
        }
    }
    return kept;
}

bool oracle_body_meets(oracle_body body, oracle_point from, oracle_point to,
                       const oracle_triangle *triangle) {
    polygon shape = outline_of(triangle, from);
    oracle_point run = minus(to, from);
    if (body.radius > 0) {
        polygon swept = {{body.low, body.high, plus(body.high, run), plus(body.low, run)}, 4};
        return fmin(from_outline(&swept, &shape), from_outline(&shape, &swept)) <= body.radius;
    }
    for (int i = 0; i < 6; i++) {
        oracle_point axis =
            times(i < 3 ? 1 : -1, (oracle_point){i % 3 == 0, i % 3 == 1, i % 3 == 2});
        shape = cut(&shape, axis, body, run);
        shape = cut(&shape, outer(axis, run), body, run);
    }
    return shape.count > 0;
}

const oracle_triangle *oracle_obstacle(const oracle *reference, oracle_body body, oracle_point from,
                                       oracle_point to, uint32_t layers) {
    oracle_point pad = {body.radius, body.radius, body.radius};
    oracle_point low = minus(plus(least(from, to), body.low), pad);
    oracle_point high = plus(plus(greatest(from, to), body.high), pad);
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *each = &reference->triangles[i];
        const sl_box *box = &each->bounds;
        bool is_near = box->min[0] <= high.x && box->max[0] >= low.x && box->min[1] <= high.y &&
                       box->max[1] >= low.y && box->min[2] <= high.z && box->max[2] >= low.z;
        if (is_near && each->door == SL_NONE && (each->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
            (each->layers & layers) && oracle_body_meets(body, from, to, each)) {
            return each;
        }
    }
    return NULL;
}

double oracle_distance_to_triangle(oracle_point point, const oracle_triangle *triangle) {
    polygon shape = outline_of(triangle, point);
    return to_polygon((oracle_point){0, 0, 0}, &shape);
}
