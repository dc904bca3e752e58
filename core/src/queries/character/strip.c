#include "queries/character/strip.h"

enum {
    /* Each leg looks at the whole piece, so one with more than this is gathered again, shorter. */
    DENSE_PIECE = 192,
    SPARSE_PIECE = 24,
    MAX_PIECE = 1 << 16, /* Past it the walk ends with SL_WALK_LIMIT. */
};

typedef struct gathering {
    sl_strip *strip;
    sl_walker *walker;
    double margin; /* Around the line. */
    double lowest, highest;
    size_t most;
} gathering;

/* Narrows the span to the inner side of an edge. */
static void cut_span(sl_span *span, sl_vec3 from, sl_vec3 to, double rounding, double margin) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double size = fabs(dx) + fabs(dy);
    double inside = dy * from.x - dx * from.y; /* At the origin. It falls by dy for each unit. */
    double exact = inside + rounding * size;
    double padded = inside + margin * size;
    if (dy > 0) {
        span->last = sl_min(span->last, exact / dy);
        span->padded_last = sl_min(span->padded_last, padded / dy);
    } else if (dy < 0) {
        span->first = sl_max(span->first, exact / dy);
        span->padded_first = sl_max(span->padded_first, padded / dy);
    } else {
        span->last = exact < 0 ? -INFINITY : span->last;
        span->padded_last = padded < 0 ? -INFINITY : span->padded_last;
    }
}

/* Where the line lies over or under a triangle. `normal` is that of its corners, and is not level.
 */
static inline sl_span span_of(const sl_walker *walker, const sl_obstacle *placed, sl_vec3 normal) {
    const sl_vec3 *corners = placed->corners;
    double rounding = walker->skin * 0x1p-20;
    double margin = walker->edge_margin;
    /* Starting from the triangle's extent keeps the margin from reaching far past a sharp corner.
     */
    sl_span span = {placed->first - rounding, placed->last + rounding, placed->first - margin,
                    placed->last + margin, .face = placed->face};
    for (int i = 0, last = 2; i < 3; last = i++) {
        cut_span(&span, corners[normal.z > 0 ? last : i], corners[normal.z > 0 ? i : last],
                 rounding, margin);
    }
    if (!(span.padded_first < span.padded_last)) {
        return span;
    }
    double scale = 1 / normal.z;
    span.rise = -normal.x * scale;
    span.height = corners[0].z + sl_plan_dot(normal, corners[0]) * scale;
    span.height_error = 2 * margin * (fabs(normal.x) + fabs(normal.y)) * scale;
    return span;
}

__attribute__((noinline)) static void add_span(const gathering *gather, const sl_obstacle *placed) {
    sl_walker *walker = gather->walker;
    const sl_vec3 *corners = placed->corners;
    sl_vec3 normal = sl_corners_normal(corners);
    if (normal.z <= 0) {
        return;
    }
    sl_span span = span_of(walker, placed, normal);
    if (!(span.padded_first < span.padded_last)) {
        return;
    }
    span.footing = sl_walker_footing(walker, normal, sl_face_surface(placed->face));
    /* A sliver that only rounding has given any width is no foothold. A leaning wall must be wider
     * still. The margins of their neighbours cover them. */
    double least_width =
        span.footing == SL_FOOTING_WALL ? walker->edge_margin / 8 : walker->skin / 256;
    double extent = placed->last - placed->first + fabs(corners[1].y - corners[0].y) +
                    fabs(corners[2].y - corners[0].y);
    if (normal.z < 2 * extent * least_width &&
        normal.z < least_width * (sl_plan_length(sl_sub(corners[1], corners[0])) +
                                  sl_plan_length(sl_sub(corners[2], corners[0])))) {
        return;
    }
    if (span.footing == SL_FOOTING_STEEP && walker->is_stranded && span.rise <= 0) {
        span.footing = SL_FOOTING_WALKABLE;
    } else if (span.footing == SL_FOOTING_WALL) {
        /* A wall has a margin only at its far edge, so that the walker can get clear of it. */
        span.height_error = 0;
        span.padded_first = span.first;
    }
    walker->out_of_memory |= !SL_PUSH(gather->strip->spans, span);
}

static double least(double a, double b, double c) {
    return sl_min(a, sl_min(b, c));
}

static double greatest(double a, double b, double c) {
    return sl_max(a, sl_max(b, c));
}

/* False if it lies too far away to matter. */
static inline bool place(const gathering *gather, const sl_triangle *triangle,
                         sl_obstacle *placed) {
    const sl_strip *strip = gather->strip;
    const sl_vec3 *c = placed->corners;
    sl_line_transform(placed->corners, &strip->line, gather->walker->axes, triangle);
    placed->first = least(c[0].x, c[1].x, c[2].x);
    placed->last = greatest(c[0].x, c[1].x, c[2].x);
    placed->aside = sl_max(least(c[0].y, c[1].y, c[2].y), -greatest(c[0].y, c[1].y, c[2].y));
    double beyond = sl_max(placed->first - strip->last, strip->first - placed->last);
    double clear = sl_max(least(c[0].z, c[1].z, c[2].z) - gather->highest,
                          gather->lowest - greatest(c[0].z, c[1].z, c[2].z));
    return sl_max(sl_max(placed->aside, beyond) - gather->margin, clear) <= 0;
}

static size_t size_of(const sl_strip *strip) {
    return strip->spans.count + strip->obstacles.count;
}

static bool add_face(void *data, const sl_candidate *candidate) {
    const gathering *gather = data;
    sl_walker *walker = gather->walker;
    sl_obstacle placed;
    if (!place(gather, candidate->triangle, &placed)) {
        return !sl_walker_must_stop(walker);
    }
    placed.climbable = false;
    placed.face = candidate->face;
    if ((candidate->flags & SL_OBJECT_GROUND) && placed.aside <= walker->edge_margin) {
        add_span(gather, &placed);
    }
    if (sl_blocks_movement(&walker->workspace->enclosures, candidate)) {
        walker->out_of_memory |= !SL_PUSH(gather->strip->obstacles, placed);
    }
    return size_of(gather->strip) <= gather->most && !sl_walker_must_stop(walker);
}

/* Heights tie within a tolerance, so the choice among spans depends on their order. That must not
 * be the order of some tree. This is Shell's sort, since there are seldom more than a few. */
static void sort_spans(sl_span *spans, size_t count) {
    size_t gap = 1;
    while (gap < count / 9) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            for (size_t j = i; j >= gap && sl_face_precedes(spans[j].face, spans[j - gap].face);
                 j -= gap) {
                sl_span earlier = spans[j];
                spans[j] = spans[j - gap];
                spans[j - gap] = earlier;
            }
        }
    }
}

/* False if it gave up at more than `most`. */
static bool gather_piece(sl_strip *strip, sl_walker *walker, size_t most) {
    const sl_walk_query *query = walker->query;
    /* Enough for the height errors of two of the steepest floors. */
    double spare = strip->height_range + 40 * walker->edge_margin;
    gathering gather = {strip,
                        walker,
                        strip->radius + 2 * walker->edge_margin,
                        strip->level - greatest(walker->drop, query->step, query->height) - spare,
                        strip->level + sl_walker_head(walker) + spare,
                        most};
    strip->spans.count = strip->obstacles.count = 0;
    sl_box box = sl_line_box(&strip->line, walker->axes, strip->first, strip->last, gather.margin,
                             gather.lowest, gather.highest);
    return sl_overlap_box(walker->context, &walker->filter, box, add_face, &gather);
}

void sl_strip_begin(sl_strip *strip, const sl_walker *walker, sl_line line, double radius) {
    strip->line = line;
    strip->radius = radius;
    strip->first = strip->last = strip->level = strip->height_range = 0;
    strip->reach = 4 * walker->context->world->typical_triangle_size;
    strip->legs.count = 0;
}

void sl_strip_cover(sl_strip *strip, sl_walker *walker, double distance, double height,
                    double goal) {
    if (distance >= strip->first && distance < strip->last &&
        fabs(height - strip->level) <= strip->height_range / 2) {
        return;
    }
    double shortest = sl_max(strip->radius, 16 * walker->edge_margin);
    for (;;) {
        double length =
            sl_max(sl_min(strip->reach, goal - distance + walker->edge_margin), shortest);
        strip->first = distance;
        strip->last = distance + length;
        strip->level = height;
        strip->height_range = length + walker->query->step;
        if (gather_piece(strip, walker, length > shortest ? DENSE_PIECE : MAX_PIECE)) {
            sort_spans(strip->spans.items, strip->spans.count);
            strip->reach = size_of(strip) < SPARSE_PIECE ? 2 * length : length;
            return;
        }
        if (length <= shortest || sl_walker_must_stop(walker)) {
            walker->last_step = 0;
            return;
        }
        strip->reach = length / 4;
    }
}

sl_ceiling sl_strip_ceiling(const sl_strip *strip, sl_walker *walker, double distance,
                            double lowest, double highest, bool must_face_down) {
    sl_ceiling found = {INFINITY, distance};
    sl_walker_add_work(walker, strip->obstacles.count / 4);
    for (size_t i = 0; i < strip->obstacles.count; i++) {
        const sl_obstacle *obstacle = &strip->obstacles.items[i];
        const sl_vec3 *c = obstacle->corners;
        if (obstacle->aside > 0 || obstacle->first > distance + walker->edge_margin ||
            obstacle->last < distance - walker->edge_margin ||
            greatest(c[0].z, c[1].z, c[2].z) <= lowest ||
            least(c[0].z, c[1].z, c[2].z) >= highest) {
            continue;
        }
        sl_vec3 normal = sl_corners_normal(c);
        if ((must_face_down ? -normal.z : fabs(normal.z)) <=
            SL_WALL_NORMAL_UP * sl_length(normal)) {
            continue;
        }
        sl_span span = span_of(walker, obstacle, normal);
        double height = sl_span_height(&span, distance);
        if (distance >= span.padded_first && distance < span.padded_last && height > lowest &&
            height < highest &&
            (height < found.height || (height == found.height && span.padded_last > found.last)) &&
            (walker->has_ducked || (distance >= span.first && distance <= span.last))) {
            found = (sl_ceiling){height, span.padded_last};
        }
    }
    return found;
}

static bool crosses(const sl_vec3 corners[3], sl_vec3 from, sl_vec3 move) {
    sl_vec3 normal = sl_corners_normal(corners);
    double approach = sl_dot(normal, move);
    double fraction = sl_dot(normal, sl_sub(corners[0], from)) / approach;
    bool is_inside = fraction >= 0 && fraction <= 1;
    for (int i = 0, last = 2; i < 3 && is_inside; last = i++) {
        sl_vec3 side = sl_cross(sl_sub(corners[last], from), sl_sub(corners[i], from));
        is_inside = sl_dot(side, move) * approach >= 0;
    }
    return is_inside;
}

bool sl_strip_blocks(const sl_strip *strip, sl_walker *walker, sl_vec3 from, sl_vec3 move) {
    double length = sl_length(move);
    sl_walker_add_work(walker, strip->obstacles.count / 4);
    for (size_t i = 0; i < strip->obstacles.count; i++) {
        const sl_obstacle *obstacle = &strip->obstacles.items[i];
        if (obstacle->aside <= length && obstacle->first <= from.x + length &&
            obstacle->last >= from.x - length && crosses(obstacle->corners, from, move)) {
            return true;
        }
    }
    return false;
}
