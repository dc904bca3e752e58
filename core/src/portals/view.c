#include "portals/view.h"

/* In screen units. A corner that cutting has put on an edge misses it by far less, and a view that
 * is this thin shows nothing that floats could place. */
static const double hair = 1e-12;

/* A short edge has a vague direction, which this allows for. */
static const double edge_noise = 1e-14;

sl_outline sl_outline_of(const sl_vec2 *corners, size_t count) {
    sl_rectangle bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        bounds = sl_rectangle_join(bounds, (sl_rectangle){corners[i], corners[i]});
    }
    return (sl_outline){corners, count, bounds};
}

double sl_outline_area(const sl_outline *outline) {
    double area = 0;
    for (size_t i = 2; i < outline->count; i++) {
        area += sl_turn(outline->corners[0], outline->corners[i - 1], outline->corners[i]);
    }
    return area;
}

/* The inner side of an edge, widened for rounding. */
static sl_half edge_half(sl_vec2 from, sl_vec2 to) {
    double a = from.y - to.y;
    double b = to.x - from.x;
    double margin = edge_noise + 4 * hair * (fabs(a) + fabs(b));
    return (sl_half){a, b, margin - a * from.x - b * from.y};
}

static double half_value(sl_half half, sl_vec2 point) {
    return half.a * point.x + half.b * point.y + half.c;
}

bool sl_outline_contains(const sl_outline *outer, const sl_outline *inner) {
    if (inner->bounds.min.x < outer->bounds.min.x - hair ||
        inner->bounds.min.y < outer->bounds.min.y - hair ||
        inner->bounds.max.x > outer->bounds.max.x + hair ||
        inner->bounds.max.y > outer->bounds.max.y + hair) {
        return false;
    }
    for (size_t i = 0, before = outer->count - 1; i < outer->count; before = i++) {
        sl_half half = edge_half(outer->corners[before], outer->corners[i]);
        for (size_t j = 0; j < inner->count; j++) {
            if (half_value(half, inner->corners[j]) < 0) {
                return false;
            }
        }
    }
    return true;
}

static size_t cut_once(sl_vec2 *kept, const sl_vec2 *corners, const double *values, size_t count,
                       double margin) {
    size_t written = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        if (sl_min(values[i], values[before]) < -margin &&
            sl_max(values[i], values[before]) > margin && written <= count) {
            double fraction = values[before] / (values[before] - values[i]);
            sl_vec2 from = corners[before];
            kept[written++] = (sl_vec2){from.x + (corners[i].x - from.x) * fraction,
                                        from.y + (corners[i].y - from.y) * fraction};
        }
        if (values[i] >= -margin && written <= count) {
            kept[written++] = corners[i];
        }
    }
    return written;
}

sl_outline sl_outline_cut(const sl_outline *outline, const sl_half *halves, size_t half_count,
                          sl_vec2 buffers[2][SL_VIEW_MAX_CORNERS]) {
    const sl_vec2 *corners = outline->corners;
    size_t count = outline->count;
    int spare = 0;
    for (size_t i = 0; i < half_count; i++) {
        double values[SL_VIEW_MAX_CORNERS];
        double lowest = INFINITY;
        double highest = -INFINITY;
        for (size_t j = 0; j < count; j++) {
            values[j] = half_value(halves[i], corners[j]);
            lowest = sl_min(lowest, values[j]);
            highest = sl_max(highest, values[j]);
        }
        double margin = hair * (fabs(halves[i].a) + fabs(halves[i].b));
        if (lowest >= -margin) {
            continue;
        }
        if (highest <= margin) {
            return (sl_outline){0};
        }
        if (count < SL_VIEW_MAX_CORNERS) {
            count = cut_once(buffers[spare], corners, values, count, margin);
            corners = buffers[spare];
            spare = !spare;
        }
    }
    return count < 3                     ? (sl_outline){0}
           : corners == outline->corners ? *outline
                                         : sl_outline_of(corners, count);
}

static void add_side(sl_pyramid *pyramid, const sl_lens *lens, sl_half half) {
    sl_vec3 inward = sl_add(sl_add(sl_scale(lens->across, half.a), sl_scale(lens->upward, half.b)),
                            sl_scale(lens->depth, half.c));
    pyramid->planes[pyramid->count++] = (sl_plane){sl_scale(inward, -1), 0};
}

void sl_pyramid_from_outline(sl_pyramid *pyramid, const sl_lens *lens, const sl_outline *outline) {
    /* The bounds reject large boxes that pass each side of a sharp corner. */
    sl_rectangle bounds = outline->bounds;
    pyramid->count = 0;
    add_side(pyramid, lens, (sl_half){1, 0, hair - bounds.min.x});
    add_side(pyramid, lens, (sl_half){-1, 0, hair + bounds.max.x});
    add_side(pyramid, lens, (sl_half){0, 1, hair - bounds.min.y});
    add_side(pyramid, lens, (sl_half){0, -1, hair + bounds.max.y});
    pyramid->planes[pyramid->count++] = lens->near_plane;
    pyramid->planes[pyramid->count++] = lens->far_plane;
    for (size_t i = 0, before = outline->count - 1; i < outline->count; before = i++) {
        sl_half half = edge_half(outline->corners[before], outline->corners[i]);
        if (half.a != 0 && half.b != 0) {
            add_side(pyramid, lens, half);
        }
    }
}
