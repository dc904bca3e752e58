#include "queries/character/span.h"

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

__attribute__((noinline)) static void add_span(const gathering *gather, const sl_obstacle *placed) {
    sl_span span;
    if (sl_find_span(gather->walker, placed, &span)) {
        gather->walker->out_of_memory |= !SL_PUSH(gather->strip->spans, span);
    }
}

/* False if it lies too far away to matter. */
static inline bool place(const gathering *gather, const sl_candidate *candidate,
                         sl_obstacle *placed) {
    const sl_strip *strip = gather->strip;
    const sl_vec3 *c = placed->corners;
    sl_obstacle_place(placed, &strip->line, gather->walker->axes, candidate);
    double beyond = sl_max(placed->first - strip->last, strip->first - placed->last);
    double clear = sl_max(sl_least(c[0].z, c[1].z, c[2].z) - gather->highest,
                          gather->lowest - sl_greatest(c[0].z, c[1].z, c[2].z));
    return sl_max(sl_max(placed->aside, beyond) - gather->margin, clear) <= 0;
}

static size_t size_of(const sl_strip *strip) {
    return strip->spans.count + strip->obstacles.count;
}

static bool add_face(void *data, const sl_candidate *candidate) {
    const gathering *gather = data;
    sl_walker *walker = gather->walker;
    sl_obstacle placed;
    if (!place(gather, candidate, &placed)) {
        return !sl_walker_must_stop(walker);
    }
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
void sl_sort_spans(sl_span *spans, size_t count) {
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
                        strip->level - sl_greatest(walker->drop, query->step, query->height) -
                            spare,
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
            sl_sort_spans(strip->spans.items, strip->spans.count);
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

const sl_span *sl_strip_floor_at(const sl_strip *strip, const sl_walker *walker,
                                 const sl_span *walked, double distance, float point[3]) {
    double level = sl_span_footing_height(walked, distance);
    const sl_span *best = NULL;
    float highest = -INFINITY;
    for (size_t i = 0; i < strip->spans.count; i++) {
        const sl_span *span = &strip->spans.items[i];
        if (distance < span->padded_first || distance > span->padded_last ||
            (walked->is_bridge && span->footing != SL_FOOTING_WALKABLE)) {
            continue;
        }
        sl_triangle triangle = sl_face_triangle(span->face);
        float height = sl_floor_height(&triangle, walker->axes, point);
        if (fabs(height - level) <=
                walker->height_tolerance + span->height_error + walked->height_error &&
            (!best || height > highest ||
             (height == highest && sl_face_precedes(span->face, best->face)))) {
            best = span;
            highest = height;
        }
    }
    point[walker->axes.up] = best ? highest : (float)level + 0.0F;
    return best;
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
            sl_greatest(c[0].z, c[1].z, c[2].z) <= lowest ||
            sl_least(c[0].z, c[1].z, c[2].z) >= highest) {
            continue;
        }
        sl_vec3 normal = sl_corners_normal(c);
        if ((must_face_down ? -normal.z : fabs(normal.z)) <=
            SL_WALL_NORMAL_UP * sl_length(normal)) {
            continue;
        }
        sl_span span = sl_span_of(walker, obstacle, normal);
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
