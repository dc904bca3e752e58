/* Fields: a walker finds its triangle by following links from the one that it is on. */
#include "collide/overlap.h"
#include "games/ff7/rules.h"

enum {
    DEFAULT_STRIDE = 8,
    MAX_TRIES = 16,
};

/* Where following links toward a point led. */
typedef struct link_end {
    sl_walk_status status;
    int32_t triangle; /* Where it ended, or where it was stopped. */
    int edge;         /* That stopped it. */
    int32_t height;
} link_end;

/* The first edge that has the point outside it, or SL_NONE. */
static int edge_toward(const sl_whole_point v[3], sl_whole_point point) {
    for (int i = 0; i < 3; i++) {
        sl_whole_point from = v[i];
        sl_whole_point to = v[(i + 1) % 3];
        if (((int64_t)point.x - from.x) * (to.y - from.y) <
            ((int64_t)point.y - from.y) * (to.x - from.x)) {
            return i;
        }
    }
    return SL_NONE;
}

/* False for a triangle with no area, at which the game divides by zero. */
static bool find_height(const sl_whole_point v[3], sl_whole_point point, int32_t *height) {
    sl_whole_point normal = sl_gte_normal(v);
    if (normal.z != 0) {
        *height = sl_wrapping_ratio(
            normal, (sl_whole_point){v[0].x - point.x, v[0].y - point.y, v[0].z}, normal.z);
    }
    return normal.z != 0;
}

static link_end follow_links(const sl_context *context, int32_t triangle, sl_whole_point point,
                             bool heeds_locks) {
    const sl_ff7 *ff7 = context->world->ff7;
    /* Coming back to a marked triangle is a loop. The mark moves at every power of two. */
    int32_t marked = triangle;
    for (uint32_t steps = 1;; steps++) {
        sl_whole_point v[3];
        sl_ff7_corners(v, ff7, triangle);
        link_end end = {SL_WALK_BAD_MESH, triangle, edge_toward(v, point), 0};
        sl_work_add(&context->scratch->work, 1);
        if (end.edge == SL_NONE) {
            end.status = find_height(v, point, &end.height) ? SL_WALK_REACHED : SL_WALK_BAD_MESH;
            return end;
        }
        triangle = ff7->links[3 * triangle + end.edge];
        if (triangle >= ff7->triangle_count) {
            return end;
        }
        if (triangle < 0 || (heeds_locks && sl_ff7_is_locked(context->state, triangle))) {
            end.status = SL_WALK_WALL;
            return end;
        }
        if (triangle == marked) {
            return end;
        }
        marked = steps & (steps - 1) ? marked : triangle;
    }
}

static bool competes(const sl_ff7_rules *rules, int32_t triangle, sl_whole_point point,
                     int32_t *height) {
    if (triangle < 0 || triangle >= rules->ff7->triangle_count) {
        return false;
    }
    sl_whole_point v[3];
    sl_ff7_corners(v, rules->ff7, triangle);
    return edge_toward(v, point) == SL_NONE && find_height(v, point, height) &&
           sl_ground_allows(rules->context, &rules->ground, triangle);
}

static sl_found try_stored(const sl_ff7_rules *rules, const sl_memory *memory,
                           sl_whole_point point) {
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        sl_found found = {SL_GROUND_FOUND, 0, sl_slot_triangle(memory->slots[i])};
        if (i == 0 && found.triangle >= 0 && found.triangle < rules->ff7->triangle_count) {
            found.triangle = follow_links(rules->context, found.triangle, point, false).triangle;
        }
        if (competes(rules, found.triangle, point, &found.height) &&
            sl_ff7_is_in_range(&rules->stored, point.z, found.height)) {
            return found;
        }
    }
    return (sl_found){SL_GROUND_NONE, 0, SL_NONE};
}

typedef struct floor_search {
    const sl_ff7_rules *rules;
    sl_whole_point point;
    sl_floors *all;
    sl_found best;
    int64_t best_key;
} floor_search;

static bool try_floor(void *data, const sl_candidate *candidate) {
    floor_search *search = data;
    const sl_ff7_rules *rules = search->rules;
    sl_found found = {SL_GROUND_FOUND, 0, candidate->face.triangle};
    if (!competes(rules, found.triangle, search->point, &found.height) ||
        !sl_ff7_is_in_range(&rules->ground, search->point.z, found.height)) {
        return true;
    }
    if (search->all && sl_ff7_is_walkable(rules, found.triangle, false)) {
        search->all->items[search->all->count++] = (sl_floor){(float)found.height, candidate->face};
    }
    int64_t key = sl_ff7_key(rules->ground.pick, search->point.z, found.height);
    if (key < search->best_key ||
        (key == search->best_key && found.triangle < search->best.triangle)) {
        search->best_key = key;
        search->best = found;
    }
    return true;
}

static sl_found find_floor(const sl_ff7_rules *rules, sl_whole_point point, sl_floors *all) {
    float x = (float)point.x;
    float y = (float)point.y;
    sl_filter filter = {.flags = SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                        .layers = rules->ground.layers};
    floor_search search = {rules, point, all, {SL_GROUND_NONE, 0, SL_NONE}, INT64_MAX};
    sl_overlap_mesh(rules->context, &filter, &rules->context->world->placed_static,
                    (sl_box){{x, y, -INFINITY}, {x, y, INFINITY}}, try_floor, &search);
    return search.best;
}

sl_found sl_field_look_up(const sl_ff7_rules *rules, sl_whole_point point, sl_memory *memory,
                          sl_floors *all) {
    sl_found found = {SL_GROUND_NONE, 0, SL_NONE};
    found = memory ? try_stored(rules, memory, point) : found;
    found = found.triangle == SL_NONE ? find_floor(rules, point, all) : found;
    if (found.triangle != SL_NONE && !sl_ff7_is_walkable(rules, found.triangle, false)) {
        found.status = SL_GROUND_BLOCKED;
    } else if (found.triangle != SL_NONE && memory) {
        sl_memory_note(memory, found.triangle);
    }
    return found;
}

/* Beyond a field's 16 bits any point will do, so long as it fits in 32. */
static sl_whole_point whole_of(sl_vec3 point) {
    double most = SL_MAX_COORDINATE;
    return (sl_whole_point){(int32_t)floor(sl_max(-most, sl_min(point.x, most))),
                            (int32_t)floor(sl_max(-most, sl_min(point.y, most))), 0};
}

static link_end follow_from(sl_walker *walker, const sl_walk_end *end, sl_vec3 point) {
    return follow_links(walker->context, end->face.triangle, whole_of(point), true);
}

static sl_vec3 turned(sl_vec3 v, double cosine, double sine) {
    return (sl_vec3){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine, 0};
}

static void note_stop(const sl_world_data *world, sl_walk_end *end, link_end stop) {
    end->status = stop.status;
    end->cause = sl_static_face(world, stop.triangle);
    end->normal = (sl_vec3){0, 0, 0};
    if (stop.edge != SL_NONE) {
        sl_whole_point v[3];
        sl_ff7_corners(v, world->ff7, stop.triangle);
        sl_whole_point from = v[stop.edge];
        sl_whole_point to = v[(stop.edge + 1) % 3];
        end->normal = sl_plan_direction((sl_vec3){to.y - from.y, from.x - to.x, 0});
    }
}

/* Probes ahead and to each side of where the move ends, and turns it away from a side that is
 * blocked alone. False if no heading is free. */
static bool steer(sl_walker *walker, sl_walk_end *end, sl_vec3 here, sl_vec3 *move) {
    /* The cosine and sine of 45 degrees, and of 8/256 of a turn. */
    const double diagonal = 0.70710678118654752;
    const double cosine = 0.98078528040323045;
    const double sine = 0.19509032201612827;
    for (int i = 0; i < MAX_TRIES; i++) {
        sl_vec3 centre = sl_add(here, *move);
        sl_vec3 ahead = sl_scale(sl_plan_direction(*move), walker->query->radius);
        const sl_vec3 arms[3] = {turned(ahead, diagonal, diagonal),
                                 turned(ahead, diagonal, -diagonal), ahead};
        bool blocked[3];
        for (int arm = 0; arm < 3; arm++) {
            link_end probe = follow_from(walker, end, sl_add(centre, arms[arm]));
            blocked[arm] = probe.status != SL_WALK_REACHED;
            if (blocked[arm]) {
                note_stop(walker->context->world, end, probe);
            }
            if (probe.status == SL_WALK_BAD_MESH) {
                return false;
            }
        }
        if (blocked[0] == blocked[1]) {
            return !blocked[0] && !blocked[2];
        }
        *move = turned(*move, cosine, blocked[0] ? -sine : sine);
    }
    return false;
}

static void arrive(sl_walker *walker, sl_walk_end *end, sl_vec3 point, link_end floor) {
    sl_vec3_store(end->point, (sl_vec3){point.x, point.y, floor.height});
    end->face = sl_static_face(walker->context->world, floor.triangle);
    sl_memory_note(&walker->memory, floor.triangle);
    sl_walker_add_path_point(walker, end->point);
}

static link_end find_start(sl_walker *walker, const sl_ff7_rules *rules, const float start[3],
                           int32_t triangle) {
    if (triangle == SL_NONE) {
        triangle = sl_ff7_look_up(rules, start, &walker->memory, NULL).triangle;
    }
    if (triangle < 0 || triangle >= rules->ff7->triangle_count) {
        return (link_end){SL_WALK_NO_GROUND, SL_NONE, SL_NONE, 0};
    }
    link_end floor = follow_links(walker->context, triangle, whole_of(sl_vec3_load(start)), true);
    floor.status = floor.status == SL_WALK_WALL ? SL_WALK_NO_GROUND : floor.status;
    return floor;
}

static sl_vec3 rounded(sl_vec3 point) {
    float stored[3];
    sl_vec3_store(stored, point);
    return sl_vec3_load(stored);
}

sl_walk_end sl_field_walk(sl_walker *walker, size_t item, const void *data) {
    const sl_ff7_rules *rules = data;
    const float *start = &walker->query->starts[3 * item];
    const float *target = &walker->query->targets[3 * item];
    const int32_t *triangles = walker->query->start_triangles;
    link_end floor = find_start(walker, rules, start, triangles ? triangles[item] : SL_NONE);
    sl_walk_end end = sl_walk_end_at(floor.status, start);
    if (floor.status != SL_WALK_REACHED) {
        return end;
    }
    sl_vec3 first = sl_vec3_load(start);
    sl_vec3 way = sl_sub(sl_vec3_load(target), first);
    arrive(walker, &end, first, floor);
    double length = sl_plan_length(way);
    double stride = rules->options->stride > 0 ? rules->options->stride : DEFAULT_STRIDE;
    int64_t frames = (int64_t)sl_max(ceil(length / stride), length > 0);
    sl_vec3 drift = {0, 0, 0}; /* From the straight line, by turning. */
    for (int64_t i = 1; i <= frames; i++) {
        if (sl_walker_must_stop(walker)) {
            end.status = SL_WALK_LIMIT;
            break;
        }
        sl_vec3 straight = sl_scale(way, 1 / (double)frames);
        sl_vec3 move = straight;
        if (walker->query->radius > 0 && !steer(walker, &end, sl_vec3_load(end.point), &move)) {
            break;
        }
        drift = sl_add(drift, sl_sub(move, straight));
        sl_vec3 next =
            rounded(sl_add(sl_add(first, sl_scale(way, (double)i / (double)frames)), drift));
        floor = follow_from(walker, &end, next);
        if (floor.status != SL_WALK_REACHED) {
            note_stop(walker->context->world, &end, floor);
            break;
        }
        sl_walker_add_work(walker, 8);
        arrive(walker, &end, next, floor);
    }
    return end;
}
