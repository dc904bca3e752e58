#include "queries/character/sifting.h"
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
    sl_piece_bounds bounds;
    size_t most;
} gathering;

static size_t size_of(const sl_strip *strip) {
    return strip->spans.count + strip->obstacles.count;
}

static bool add_obstacle(sl_strip *strip, const sl_corner_block *placed, size_t lane,
                         sl_face face) {
    size_t index = strip->obstacles.count;
    if ((index == SL_BLOCK_FACES * strip->corners.count &&
         !SL_PUSH(strip->corners, (sl_corner_block){0})) ||
        !SL_PUSH(strip->obstacles, (sl_obstacle){face, false})) {
        return false;
    }
    sl_corner_block *block = &strip->corners.items[index / SL_BLOCK_FACES];
    for (int i = 0; i < 3; i++) {
        block->x[i][index % SL_BLOCK_FACES] = placed->x[i][lane];
        block->y[i][index % SL_BLOCK_FACES] = placed->y[i][lane];
        block->z[i][index % SL_BLOCK_FACES] = placed->z[i][lane];
    }
    return true;
}

/* Adds to the strip those of the faces around the walker that matter to it. False to give up. */
static bool take_faces(const gathering *gather) {
    sl_strip *strip = gather->strip;
    sl_walker *walker = gather->walker;
    const sl_face_block *around = &walker->workspace->around;
    const sl_enclosures *enclosures = &walker->workspace->enclosures;
    sl_corner_block placed;
    sl_sifted_faces found = SL_KERNEL(walker->context->scratch->path, sl_sift_faces)(
        &placed, around, &gather->bounds, walker, strip);
    sl_walker_add_work(walker, 1 + around->count / 4);
    for (uint64_t left = found.obstacles; left != 0; left &= left - 1) {
        size_t lane = (size_t)__builtin_ctzll(left);
        if (enclosures->count == 0 || !sl_is_exit(enclosures, around->faces[lane])) {
            walker->out_of_memory |= !add_obstacle(strip, &placed, lane, around->faces[lane]);
        }
    }
    for (uint64_t left = found.floors; left != 0; left &= left - 1) {
        size_t lane = (size_t)__builtin_ctzll(left);
        sl_vec3 corners[3];
        sl_block_corners(corners, &placed, lane);
        sl_span span;
        if (sl_find_span(walker, corners, around->faces[lane], &span)) {
            walker->out_of_memory |= !SL_PUSH(strip->spans, span);
        }
    }
    return size_of(strip) <= gather->most && !sl_walker_must_stop(walker);
}

static inline void put_face(sl_face_block *block, size_t lane, const sl_candidate *face) {
    block->triangles[lane] = *face->triangle;
    block->faces[lane] = face->face;
    block->flags[lane] = face->flags;
}

/* A walker that meets a wall tries a line toward it, and then slides along it. So this searches
 * a larger box, which serves those lines too. False if its faces are too many. */
static bool search_around(sl_walker *walker, sl_box box) {
    sl_face_pairs *found = &walker->workspace->pairs;
    sl_face_block *around = &walker->workspace->around;
    box = sl_box_padded(box, walker->query->radius);
    found->given_up = 0;
    SL_KERNEL(walker->context->scratch->path, sl_find_pairs)
    (walker->context, &walker->filter, &box, 1, found);
    if (found->given_up || found->count > SL_BLOCK_FACES) {
        return false;
    }
    around->count = found->count;
    for (uint32_t i = 0; i < found->count; i++) {
        sl_candidate face = sl_pair_face(walker->context, &walker->filter, found, i);
        put_face(around, i, &face);
    }
    walker->searched = box;
    return true;
}

static bool add_face(void *data, const sl_candidate *candidate) {
    const gathering *gather = data;
    sl_face_block *around = &gather->walker->workspace->around;
    put_face(around, around->count++, candidate);
    if (around->count < SL_BLOCK_FACES) {
        return true;
    }
    bool goes_on = take_faces(gather);
    around->count = 0;
    return goes_on;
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
    gathering gather = {strip, walker, .most = most};
    sl_piece_bounds *bounds = &gather.bounds;
    bounds->margin = strip->radius + 2 * walker->edge_margin;
    bounds->lowest = strip->level - sl_greatest(walker->drop, query->step, query->height) - spare;
    bounds->highest = strip->level + sl_walker_head(walker) + spare;
    bounds->box = sl_line_box(&strip->line, walker->axes, strip->first, strip->last, bounds->margin,
                              bounds->lowest, bounds->highest);
    strip->spans.count = strip->obstacles.count = 0;
    if (sl_box_contains(&walker->searched, &bounds->box) ||
        (!walker->is_crowded && search_around(walker, bounds->box))) {
        return take_faces(&gather);
    }
    walker->is_crowded = true;
    walker->searched = sl_box_empty();
    walker->workspace->around.count = 0;
    return sl_overlap_box(walker->context, &walker->filter, bounds->box, add_face, &gather) &&
           take_faces(&gather);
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

/* Whether a triangle's bounds come within these distances of a place on the line. */
static bool is_near(const sl_vec3 c[3], double distance, double along, double aside) {
    return sl_least(c[0].y, c[1].y, c[2].y) <= aside &&
           sl_greatest(c[0].y, c[1].y, c[2].y) >= -aside &&
           sl_least(c[0].x, c[1].x, c[2].x) <= distance + along &&
           sl_greatest(c[0].x, c[1].x, c[2].x) >= distance - along;
}

sl_ceiling sl_strip_ceiling(const sl_strip *strip, sl_walker *walker, double distance,
                            double lowest, double highest, bool must_face_down) {
    sl_ceiling found = {INFINITY, distance};
    sl_walker_add_work(walker, strip->obstacles.count / 4);
    /* A span's margin is less than this radius. */
    const sl_sweep column = {distance, distance, .bottom = lowest, .top = highest,
                             .radius = 2 * walker->edge_margin};
    sl_obstacle_search search = {walker, strip, &column, column.radius, 0, 0};
    for (const sl_obstacle *obstacle; (obstacle = sl_next_obstacle(&search));) {
        sl_vec3 c[3];
        sl_obstacle_corners(c, strip, obstacle);
        if (!is_near(c, distance, walker->edge_margin, 0) || !sl_is_ceiling(c, must_face_down)) {
            continue;
        }
        sl_span span = sl_span_of(walker, c, obstacle->face, sl_corners_normal(c));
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
        sl_vec3 corners[3];
        sl_obstacle_corners(corners, strip, &strip->obstacles.items[i]);
        if (is_near(corners, from.x, length, length) && crosses(corners, from, move)) {
            return true;
        }
    }
    return false;
}
