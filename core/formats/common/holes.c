/* The method is that of Eberly's "Triangulation by Ear Clipping": from right to left, each hole's
 * rightmost corner is joined to a corner of the outline that it can see. */
#include "holes.h"

#include <stdlib.h>
#include <string.h>

typedef struct hole {
    const uint32_t *corners;
    size_t count;
    size_t rightmost;
    sl_face_point start; /* Its rightmost corner. */
    bool anticlockwise;
} hole;

/* Whether a line from the corner to the point starts inside the outline. */
static bool faces_point(const sl_face_plane *plane, const sl_outline *outline, size_t at,
                        sl_face_point point) {
    size_t count = outline->count;
    sl_face_point a = sl_face_flatten(plane, outline->corners[(at + count - 1) % count]);
    sl_face_point b = sl_face_flatten(plane, outline->corners[at]);
    sl_face_point c = sl_face_flatten(plane, outline->corners[(at + 1) % count]);
    bool left_of_first = sl_face_turn(a, b, point) >= 0;
    bool left_of_second = sl_face_turn(b, c, point) >= 0;
    return sl_face_turn(a, b, c) > 0 ? left_of_first && left_of_second
                                     : left_of_first || left_of_second;
}

/* Casts a ray to the right. Gives where it leaves the outline, and the right end of that edge. */
static bool cast_ray(const sl_face_plane *plane, const sl_outline *outline, sl_face_point from,
                     sl_face_point *hit, sl_face_point *end) {
    *hit = (sl_face_point){INFINITY, from.y};
    for (size_t i = 0; i < outline->count; i++) {
        sl_face_point a = sl_face_flatten(plane, outline->corners[i]);
        sl_face_point b = sl_face_flatten(plane, outline->corners[(i + 1) % outline->count]);
        if (a.y <= from.y && from.y <= b.y && a.y < b.y && sl_face_turn(a, b, from) >= 0) {
            double x = b.y == from.y ? b.x : a.x + (from.y - a.y) * (b.x - a.x) / (b.y - a.y);
            if (x < hit->x) {
                hit->x = x;
                *end = a.y == from.y || (b.y != from.y && a.x > b.x) ? a : b;
            }
        }
    }
    return hit->x < INFINITY;
}

/* Of the corners between the ray and the end of its edge, the one nearest to the ray in angle is
 * in plain view. Returns the outline's count if there is none. */
static size_t find_visible(const sl_face_plane *plane, const sl_outline *outline,
                           sl_face_point from) {
    sl_face_point hit;
    sl_face_point end = from;
    size_t best = outline->count;
    if (!cast_ray(plane, outline, from, &hit, &end)) {
        return best;
    }
    double side = end.y < from.y ? -1 : 1;
    sl_face_point chosen = end;
    for (size_t i = 0; i < outline->count; i++) {
        sl_face_point p = sl_face_flatten(plane, outline->corners[i]);
        bool is_end = p.x == end.x && p.y == end.y;
        bool between = p.x >= from.x && p.x <= end.x && side * (p.y - from.y) >= 0 &&
                       side * sl_face_turn(hit, end, p) >= 0;
        double gain = side * sl_face_turn(from, p, chosen);
        if ((is_end || between) && (gain > 0 || (gain == 0 && p.x <= chosen.x)) &&
            faces_point(plane, outline, i, from)) {
            best = i;
            chosen = p;
        }
    }
    return best;
}

static void join(sl_outline *outline, size_t at, const hole *inner) {
    uint32_t *corners = outline->corners + at;
    memmove(corners + inner->count + 2, corners, (outline->count - at) * sizeof *corners);
    for (size_t i = 0; i <= inner->count; i++) {
        size_t step = inner->anticlockwise ? inner->count - i : i;
        corners[1 + i] = inner->corners[(inner->rightmost + step) % inner->count];
    }
    outline->count += inner->count + 2;
}

static hole measure(const sl_face_plane *plane, const uint32_t *corners, size_t count) {
    hole made = {.corners = corners, .count = count, .start = sl_face_flatten(plane, corners[0])};
    sl_face_point first = made.start;
    double area = 0;
    for (size_t i = 1; i < count; i++) {
        sl_face_point p = sl_face_flatten(plane, corners[i]);
        area += sl_face_turn(first, sl_face_flatten(plane, corners[i - 1]), p);
        if (p.x > made.start.x) {
            made.rightmost = i;
            made.start = p;
        }
    }
    made.anticlockwise = area > 0;
    return made;
}

static int from_the_right(const void *left, const void *right) {
    const hole *a = left;
    const hole *b = right;
    if (a->start.x != b->start.x) {
        return a->start.x > b->start.x ? -1 : 1;
    }
    return (a->corners > b->corners) - (a->corners < b->corners);
}

void sl_cut_holes(sl_outline *outline, const float *vertices, const uint32_t *corners,
                  const size_t *sizes, size_t hole_count) {
    sl_face_plane plane = sl_face_plane_of(vertices, outline->corners, outline->count);
    hole holes[SL_MAX_FACE_CORNERS / 5]; /* The smallest adds five corners. */
    size_t count = 0;
    for (size_t i = 0; i < hole_count; corners += sizes[i++]) {
        if (sizes[i] >= 3) {
            holes[count++] = measure(&plane, corners, sizes[i]);
        }
    }
    qsort(holes, count, sizeof *holes, from_the_right);
    for (size_t i = 0; i < count; i++) {
        size_t at = find_visible(&plane, outline, holes[i].start);
        if (at < outline->count) {
            join(outline, at, &holes[i]);
        }
    }
}
