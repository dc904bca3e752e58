#include "walking/strip.h"

enum {
    /* Each leg looks at the whole piece, so one with more than this is gathered again, shorter. */
    CROWDED_PIECE = 192,
    SPARSE_PIECE = 24,
    MAX_PIECE = 1 << 16, /* Past it the walker is spent. */
};

typedef struct gathering {
    sl_strip *strip;
    sl_walker *walker;
    double margin; /* Around the line. */
    double lowest, highest;
    size_t most;
    sl_quad min, max; /* The box around it all. The fourth lane is endless. */
} gathering;

static sl_footing footing_by_slope(const sl_walker *walker, sl_vec3 normal) {
    double length = sl_length(normal);
    return normal.z <= SL_SHEER_UPNESS * length       ? SL_FOOTING_SHEER
           : normal.z < walker->rules.min_up * length ? SL_FOOTING_STEEP
                                                      : SL_FOOTING_FIRM;
}

/* Narrows the span to the inner side of an edge. */
static void cut_span(sl_span *span, sl_vec3 from, sl_vec3 to, double rounding, double fringe) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double size = fabs(dx) + fabs(dy);
    double inside = dy * from.x - dx * from.y; /* At the origin. It falls by dy for each unit. */
    double exact = inside + rounding * size;
    double loose = inside + fringe * size;
    if (dy > 0) {
        span->last = sl_min(span->last, exact / dy);
        span->loose_last = sl_min(span->loose_last, loose / dy);
    } else if (dy < 0) {
        span->first = sl_max(span->first, exact / dy);
        span->loose_first = sl_max(span->loose_first, loose / dy);
    } else {
        span->last = exact < 0 ? -INFINITY : span->last;
        span->loose_last = loose < 0 ? -INFINITY : span->loose_last;
    }
}

static void add_span(const gathering *gather, const sl_obstacle *placed, int32_t surface) {
    sl_walker *walker = gather->walker;
    const sl_vec3 *corners = placed->corners;
    sl_vec3 normal = sl_corners_normal(corners);
    if (normal.z <= 0) {
        return;
    }
    sl_footing footing = footing_by_slope(walker, normal);
    double rounding = walker->skin * 0x1p-20;
    double fringe = walker->fringe;
    if (footing == SL_FOOTING_SHEER) {
        double girth = sl_plan_length(sl_sub(corners[1], corners[0])) +
                       sl_plan_length(sl_sub(corners[2], corners[0]));
        /* One this thin from above is upright but for rounding, and fringes cover it. */
        if (normal.z < girth * fringe / 8) {
            return;
        }
    } else if (walker->rules.surfaces && !sl_marks_has(walker->rules.surfaces, (uint32_t)surface)) {
        footing = SL_FOOTING_FORBIDDEN;
    }
    /* Starting from its ends blunts the fringe at a sharp corner. */
    sl_span span = {placed->first - rounding, placed->last + rounding, placed->first - fringe,
                    placed->last + fringe,    .face = placed->face,    .footing = footing};
    for (int i = 0, last = 2; i < 3; last = i++) {
        cut_span(&span, corners[last], corners[i], rounding, fringe);
    }
    if (span.loose_first < span.loose_last) {
        double scale = 1 / normal.z;
        span.rise = -normal.x * scale;
        span.height = corners[0].z + sl_plan_dot(normal, corners[0]) * scale;
        span.give = 2 * fringe * (fabs(normal.x) + fabs(normal.y)) * scale;
        if (footing == SL_FOOTING_SHEER) {
            /* Its fringe only carries a walker clear of it, and has no height. */
            span.give = 0;
            span.loose_first = span.first;
        }
        walker->out_of_memory |= !SL_PUSH(gather->strip->spans, span);
    }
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
    sl_line_take(placed->corners, &strip->line, gather->walker->axes, triangle);
    placed->first = least(c[0].x, c[1].x, c[2].x);
    placed->last = greatest(c[0].x, c[1].x, c[2].x);
    placed->aside = sl_max(least(c[0].y, c[1].y, c[2].y), -greatest(c[0].y, c[1].y, c[2].y));
    double beyond = sl_max(placed->first - strip->last, strip->first - placed->last);
    double clear = sl_max(least(c[0].z, c[1].z, c[2].z) - gather->highest,
                          gather->lowest - greatest(c[0].z, c[1].z, c[2].z));
    return sl_max(sl_max(placed->aside, beyond) - gather->margin, clear) <= 0;
}

static void add_face(const gathering *gather, sl_obstacle *placed, uint32_t flags,
                     int32_t surface) {
    placed->climbable = false;
    if ((flags & SL_OBJECT_GROUND) && placed->aside <= gather->walker->fringe) {
        add_span(gather, placed, surface);
    }
    if (flags & SL_OBJECT_BLOCKS_MOVEMENT) {
        gather->walker->out_of_memory |= !SL_PUSH(gather->strip->obstacles, *placed);
    }
}

static bool ignores_object(const sl_walker *walker, int32_t object) {
    return object == walker->body_object ||
           (walker->query->ignored.object_count > 0 &&
            sl_marks_has(&walker->scratch->walking->ignored_objects, (uint32_t)object));
}

static bool ignores_mover(void *context, const sl_mover *mover) {
    const sl_walker *walker = ((const gathering *)context)->walker;
    const sl_walking *walking = walker->scratch->walking;
    if (mover->object != SL_MOVER) {
        return ignores_object(walker, mover->object);
    }
    return (walker->body_mover && *walker->body_mover == mover->id) ||
           sl_ids_hold(walking->ignored_movers.items, walking->ignored_movers.count, mover->id);
}

/* A quick first test, since most of a leaf's triangles lie outside the box that touched it. */
static inline bool touches_box(const gathering *gather, const sl_triangle *triangle) {
    const float *numbers = (const float *)triangle;
    sl_quad a;
    sl_quad b;
    sl_quad c;
    memcpy(&a, numbers, sizeof a);
    memcpy(&b, numbers + 3, sizeof b);
    memcpy(&c, numbers + 5, sizeof c);
    c = __builtin_shufflevector(c, c, 1, 2, 3, 3);
    sl_quad_mask apart = ((a < gather->min) & (b < gather->min) & (c < gather->min)) |
                         ((a > gather->max) & (b > gather->max) & (c > gather->max));
    uint64_t halves[2];
    memcpy(halves, &apart, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

static void add_own(const gathering *gather, int32_t face) {
    const sl_walker *walker = gather->walker;
    const sl_world *world = walker->world;
    sl_obstacle placed;
    placed.face = face;
    if (face < 0) {
        int32_t door = SL_FIRST_DOOR_FACE - face;
        if (sl_marks_has(&walker->scratch->shut, (uint32_t)world->solids->door_portals[door]) &&
            place(gather, &world->solids->door_triangles[door], &placed)) {
            add_face(gather, &placed, SL_OBJECT_BLOCKS_MOVEMENT, SL_NONE);
        }
    } else if (touches_box(gather, &world->triangles[face]) &&
               place(gather, &world->triangles[face], &placed)) {
        int32_t object = world->triangle_objects[face];
        const sl_object_info *info = &world->description.objects[object];
        if ((info->layers & walker->rules.layers) && !sl_object_has_left(world, object) &&
            !ignores_object(walker, object)) {
            add_face(gather, &placed, info->flags, world->triangle_surfaces[face]);
        }
    }
}

static size_t size_of(const sl_strip *strip) {
    return strip->spans.count + strip->obstacles.count;
}

static bool has_room(const gathering *gather) {
    return size_of(gather->strip) <= gather->most && !sl_walker_is_spent(gather->walker);
}

static bool add_facet(void *context, const sl_facet *given) {
    const gathering *gather = context;
    sl_walker *walker = gather->walker;
    const sl_world *world = walker->world;
    sl_facet facet = *given;
    uint32_t flags = facet.mover->state.flags;
    if (flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&facet.triangle, world->description.up);
    }
    /* Placing and keeping it costs as much as several of the world's own. */
    walker->work += 8;
    sl_obstacle placed;
    placed.face = (int32_t)(world->description.triangle_count + walker->scratch->facets.count);
    if (place(gather, &facet.triangle, &placed)) {
        if (!SL_PUSH(walker->scratch->facets, facet)) {
            walker->out_of_memory = true;
            return false;
        }
        add_face(gather, &placed, flags, sl_facet_surface(world, &facet));
    }
    return has_room(gather);
}

static sl_box bounds_of(const gathering *gather) {
    const sl_strip *strip = gather->strip;
    sl_vec3 a = sl_line_point(&strip->line, strip->first, 0);
    sl_vec3 b = sl_line_point(&strip->line, strip->last, 0);
    double margin = gather->margin;
    sl_box box;
    sl_from_plan(box.min, gather->walker->axes,
                 (sl_vec3){sl_min(a.x, b.x) - margin, sl_min(a.y, b.y) - margin, gather->lowest});
    sl_from_plan(box.max, gather->walker->axes,
                 (sl_vec3){sl_max(a.x, b.x) + margin, sl_max(a.y, b.y) + margin, gather->highest});
    return box;
}

/* False if it gave up at more than `most`. */
static bool gather_piece(sl_strip *strip, sl_walker *walker, size_t most) {
    const sl_walk_query *query = walker->query;
    /* Enough for the give of two of the steepest floors. */
    double spare = strip->leeway + 40 * walker->fringe;
    gathering gather = {strip,
                        walker,
                        strip->radius + 2 * walker->fringe,
                        strip->level - greatest(walker->drop, query->step, query->height) - spare,
                        strip->level + sl_walker_head(walker) + spare,
                        .most = most};
    strip->spans.count = strip->obstacles.count = 0;
    sl_solids_search search;
    sl_solids_begin(&search, walker->world->solids, bounds_of(&gather));
    gather.min = (sl_quad){search.box.min[0], search.box.min[1], search.box.min[2], -INFINITY};
    gather.max = (sl_quad){search.box.max[0], search.box.max[1], search.box.max[2], INFINITY};
    for (sl_solids_run run; (run = sl_solids_next(&search, &walker->work)).count > 0;) {
        for (uint32_t i = 0; i < run.count; i++) {
            add_own(&gather, run.faces[i]);
        }
        if (!has_room(&gather)) {
            return false;
        }
    }
    return !sl_has_solid_movers(walker->world) ||
           sl_probe_movers(walker->world,
                           &(sl_probe){.box = search.box,
                                       .flags = SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                                       .layers = walker->rules.layers,
                                       .visit = add_facet,
                                       .ignores = ignores_mover,
                                       .context = &gather});
}

void sl_strip_begin(sl_strip *strip, const sl_walker *walker, sl_line line, double radius) {
    strip->line = line;
    strip->radius = radius;
    strip->first = strip->last = strip->level = strip->leeway = 0;
    strip->reach = 4 * walker->world->solids->typical_size;
    strip->legs.count = 0;
}

void sl_strip_cover(sl_strip *strip, sl_walker *walker, double distance, double height,
                    double goal) {
    if (distance >= strip->first && distance < strip->last &&
        fabs(height - strip->level) <= strip->leeway / 2) {
        return;
    }
    double shortest = sl_max(strip->radius, 16 * walker->fringe);
    for (;;) {
        double length = sl_max(sl_min(strip->reach, goal - distance + walker->fringe), shortest);
        strip->first = distance;
        strip->last = distance + length;
        strip->level = height;
        strip->leeway = length + walker->query->step;
        if (gather_piece(strip, walker, length > shortest ? CROWDED_PIECE : MAX_PIECE)) {
            strip->reach = size_of(strip) < SPARSE_PIECE ? 2 * length : length;
            return;
        }
        if (length <= shortest || sl_walker_is_spent(walker)) {
            walker->work += SL_MAX_WALK_WORK;
            return;
        }
        strip->reach = length / 4;
    }
}
