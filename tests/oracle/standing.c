#include "oracle/standing.h"

#include "oracle/points.h"

#include <stdlib.h>

static double length_of(oracle_point p) {
    return sqrt(inner(p, p));
}

static double to_segment(oracle_point p, oracle_point a, oracle_point b) {
    oracle_point edge = minus(b, a);
    double part = fmin(1, fmax(0, inner(minus(p, a), edge) / inner(edge, edge)));
    return length_of(minus(p, plus(a, times(part, edge))));
}

static double to_triangle(oracle_point p, oracle_point a, oracle_point b, oracle_point c) {
    oracle_point normal = outer(minus(b, a), minus(c, a));
    if (length_of(normal) > 1e-9 * inner(minus(b, a), minus(b, a)) &&
        inner(outer(minus(b, a), minus(p, a)), normal) > 0 &&
        inner(outer(minus(c, b), minus(p, b)), normal) > 0 &&
        inner(outer(minus(a, c), minus(p, c)), normal) > 0) {
        return fabs(inner(minus(p, a), unit(normal)));
    }
    return fmin(to_segment(p, a, b), fmin(to_segment(p, b, c), to_segment(p, c, a)));
}

static double from_height(const oracle_triangle *triangle, oracle_point feet, double height) {
    return to_triangle((oracle_point){feet.x, feet.y, feet.z + height},
                       point_at(triangle->vertices[0]), point_at(triangle->vertices[1]),
                       point_at(triangle->vertices[2]));
}

/* Whether it blocks movement, and its box is within a distance of an upright segment. */
static bool may_matter(const oracle_triangle *triangle, oracle_point feet, double bottom,
                       double top, double distance) {
    const float *low = triangle->bounds.min;
    const float *high = triangle->bounds.max;
    return low[0] < feet.x + distance && high[0] > feet.x - distance &&
           low[1] < feet.y + distance && high[1] > feet.y - distance && low[2] < feet.z + top &&
           high[2] > feet.z + bottom && triangle->door == SL_NONE &&
           (triangle->flags & SL_OBJECT_BLOCKS_MOVEMENT);
}

/* The distance to a triangle is convex along the capsule's axis, so thirds can be ruled out. */
double oracle_capsule_gap(const oracle *reference, oracle_point feet, double radius,
                          double height) {
    double least = 2 * radius;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        double low = radius;
        double high = height - radius;
        if (!may_matter(triangle, feet, low - least, high + least, least)) {
            continue;
        }
        while (high - low > 1e-3 * radius) {
            double third = (high - low) / 3;
            bool is_lower = from_height(triangle, feet, low + third) <=
                            from_height(triangle, feet, high - third);
            low += is_lower ? 0 : third;
            high -= is_lower ? third : 0;
        }
        least =
            fmin(least, fmin(from_height(triangle, feet, low), from_height(triangle, feet, high)));
    }
    return least - radius;
}

double oracle_level_gap(const oracle *reference, oracle_point feet, double bottom, double top) {
    double least = INFINITY;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        if (!may_matter(triangle, feet, bottom, top, least)) {
            continue;
        }
        /* The ends of what each edge has between the heights, put on the level of the feet. */
        oracle_point ends[6];
        int count = 0;
        for (int j = 0; j < 3; j++) {
            oracle_point a = point_at(triangle->vertices[j]);
            oracle_point edge = minus(point_at(triangle->vertices[(j + 1) % 3]), a);
            double one = (feet.z + bottom - a.z) / edge.z;
            double other = (feet.z + top - a.z) / edge.z;
            const double parts[2] = {fmax(0, fmin(one, other)), fmin(1, fmax(one, other))};
            for (int k = 0; k < 2 && parts[0] <= parts[1]; k++) {
                ends[count] = plus(a, times(parts[k], edge));
                ends[count++].z = feet.z;
            }
        }
        for (int j = 1; j < count; j++) {
            least = fmin(least, to_triangle(feet, ends[0], ends[j - 1], ends[j]));
        }
    }
    return least;
}

bool oracle_is_in_brush(const oracle *reference, oracle_point point) {
    for (size_t i = 0; i < reference->scene->object_count; i++) {
        const sl_object *object = &reference->scene->objects[i];
        const double *plane = object->brushes.planes;
        for (size_t j = 0; j < object->brushes.count && !object->placement; j++) {
            bool is_inside = true;
            for (uint32_t k = 0; k < object->brushes.plane_counts[j]; k++, plane += 4) {
                is_inside &= inner((oracle_point){plane[0], plane[1], plane[2]}, point) < -plane[3];
            }
            if (is_inside) {
                return true;
            }
        }
    }
    return false;
}

oracle_raster_cell *oracle_raster_at(const oracle_raster *raster, int column, int row) {
    int half = raster->half_width;
    return abs(column) > half || abs(row) > half
               ? NULL
               : &raster->cells[(row + half) * (2 * half + 1) + column + half];
}

int oracle_storey_near(const oracle_raster_cell *cell, double height, double margin) {
    for (int i = 0; cell && i < cell->count; i++) {
        if (fabs(cell->heights[i] - height) <= margin) {
            return i;
        }
    }
    return -1;
}

enum {
    MOST_FALL_CELLS = 5
};

typedef struct visit {
    int column, row;
    oracle_point feet;
    double level; /* The height of the last ground that was not too steep. */
} visit;

static oracle_walk_end walk_to(const oracle *near, const oracle_walker *walker, oracle_point from,
                               oracle_point target) {
    oracle_walk_end end = oracle_walk_line(near, walker, from, target);
    /* An overhang closes gaps, but on a slope it also changes the height of a step or a drop. */
    if (end.status != SL_WALK_REACHED && walker->overhang > 0) {
        oracle_walker exact = *walker;
        exact.overhang = 0;
        end = oracle_walk_line(near, &exact, from, target);
    }
    return end;
}

/* Goes to the next cell that way. No walk ends halfway down a leaning wall, so from a ledge it
 * tries farther cells too. */
static bool arrive(const oracle *near, const oracle_walker *walker, oracle_raster *raster,
                   const visit *from, int way, visit *next) {
    oracle_walk_end end = {.status = SL_WALK_LEDGE};
    oracle_raster_cell *cell = NULL;
    int cells = 0;
    while (end.status == SL_WALK_LEDGE && cells++ < MOST_FALL_CELLS) {
        next->column = from->column + cells * (way % 3 - 1);
        next->row = from->row + cells * (way / 3 - 1);
        oracle_point offset = times(raster->spacing, (oracle_point){next->column, next->row, 0});
        cell = oracle_raster_at(raster, next->column, next->row);
        if (length_of(offset) > raster->distance || cell->count == ORACLE_MAX_STOREYS ||
            oracle_storey_near(cell, from->feet.z, walker->step / 4) >= 0) {
            return false;
        }
        end = walk_to(near, walker, from->feet, plus(raster->center, offset));
    }
    /* A steep face that is higher than a step is not climbed by pausing on it. */
    bool is_too_high = from->level != from->feet.z && end.point.z > from->level + walker->step;
    if (end.status != SL_WALK_REACHED || is_too_high ||
        (cells > 1 && end.point.z > from->feet.z - walker->step) ||
        oracle_storey_near(cell, end.point.z, walker->step / 4) >= 0 ||
        oracle_level_gap(near, end.point, raster->knee, walker->height) < raster->clearance) {
        return false;
    }
    bool is_steep = oracle_footing(near, walker, end.point, walker->skin) != SL_WALK_REACHED;
    next->feet = end.point;
    next->level = is_steep ? from->level : end.point.z;
    cell->heights[cell->count++] = end.point.z;
    return true;
}

void oracle_flood(const oracle *reference, const oracle_walker *walker, oracle_raster *raster) {
    raster->half_width = (int)(raster->distance / raster->spacing) + 1;
    size_t width = 2 * (size_t)raster->half_width + 1;
    raster->cells = calloc(width * width, sizeof *raster->cells);
    visit *queue = calloc(width * width * ORACLE_MAX_STOREYS + 2, sizeof *queue);
    if (!raster->cells || !queue) {
        abort();
    }
    size_t count = 0;
    queue[count++] = (visit){0, 0, raster->center, raster->center.z};
    for (size_t i = 0; i < count; i++) {
        oracle near = oracle_around(reference, queue[i].feet,
                                    (MOST_FALL_CELLS + 1) * raster->spacing + raster->clearance +
                                        walker->step);
        for (int way = 0; way < 9; way++) {
            count += way != 4 && arrive(&near, walker, raster, &queue[i], way, &queue[count]);
        }
        free(near.triangles);
    }
    free(queue);
}
