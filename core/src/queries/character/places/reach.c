/* A flood over the free polygons. It goes from one to another only where a real walk does, so it
 * has no rules of its own for steps, drops, bevels and gaps. */
#include "queries/character/places/reach.h"

#include "queries/character/liquids.h"

#include <stdlib.h>

enum {
    CROSSING_PLANES = 7, /* The four sides of a strip, its top and bottom, and a tangent. */
    CIRCLE_CUTS = 4,
};

void sl_reach_memory_free(sl_reach_memory *memory) {
    sl_patch_memory_free(&memory->patches);
    free(memory->reached.items);
    free(memory->nearby.items);
}

typedef struct flood {
    sl_walker *walker;
    sl_reach_memory *memory;
    sl_patches patches; /* Its square holds the circle. */
    double near;        /* Polygons that are no farther apart touch. */
    double far;         /* A walker crosses no more than this between polygons. */
} flood;

static sl_free_polygon *polygon_at(const flood *search, uint32_t index) {
    return &search->memory->patches.polygons.items[index];
}

static const sl_vec3 *corners_of(const flood *search, uint32_t index) {
    return &search->memory->patches.corners.items[polygon_at(search, index)->corners.first];
}

static bool is_in_circle(const flood *search, sl_vec3 point) {
    return sl_plan_length(sl_sub(point, search->patches.center)) <= search->patches.half_side;
}

/* Moves a point of a polygon a little toward its middle, so that it is not on an edge. */
static sl_vec3 moved_in(const flood *search, uint32_t index, sl_vec3 point) {
    sl_vec3 middle =
        sl_corners_mean(corners_of(search, index), polygon_at(search, index)->corners.count);
    double length = sl_plan_length(sl_sub(middle, point));
    double most = sl_min(search->near, search->patches.half_side / 16);
    return length > most ? sl_lerp(point, middle, most / length) : middle;
}

/* Marks the polygon as reached if the walker gets from one point to another on that polygon. */
static void try_walk(flood *search, sl_vec3 from, sl_vec3 to, uint32_t index) {
    sl_walker *walker = search->walker;
    float start[3];
    float target[3];
    sl_from_plan(start, walker->axes, from);
    sl_from_plan(target, walker->axes, to);
    sl_walk_end end = sl_walker_go(walker, start, target);
    bool arrives =
        end.status == SL_WALK_REACHED && fabs(end.point[walker->axes.up] - to.z) <= search->near;
    sl_walker_reset_at(walker, search->patches.center, search->patches.half_side);
    if (arrives) {
        polygon_at(search, index)->is_reached = true;
        walker->out_of_memory |= !SL_PUSH(search->memory->reached, index);
    }
}

/* A part of a reached polygon's edge, and the strip outside it to which a walker may cross. */
typedef struct crossing {
    uint32_t polygon;
    sl_vec3 from, along; /* Along it, one unit as seen from above. */
    sl_plane planes[CROSSING_PLANES];
} crossing;

/* False if the edge is outside the circle. */
static bool begin_crossing(const flood *search, sl_vec3 from, sl_vec3 to, double depth,
                           crossing *cross) {
    const sl_walker *walker = search->walker;
    double length = sl_plan_length(sl_sub(to, from));
    if (!(length > 0)) {
        return false;
    }
    sl_vec3 along = sl_scale(sl_sub(to, from), 1 / length);
    sl_vec3 level = {along.x, along.y, 0};
    sl_vec3 out = {along.y, -along.x, 0};
    sl_vec3 offset = sl_sub(search->patches.center, from);
    double radius = search->patches.half_side;
    double aside = sl_dot(offset, out);
    double half_chord = sqrt(sl_max(radius * radius - aside * aside, 0));
    double first = sl_max(sl_dot(offset, level) - half_chord, 0);
    double last = sl_min(sl_dot(offset, level) + half_chord, length);
    /* This measures the height over the edge. */
    sl_vec3 up = {-along.z * along.x, -along.z * along.y, 1};
    double drop = sl_min(walker->drop, 4 * (double)SL_MAX_COORDINATE);
    /* Across a bevel or a gap, the ground may already rise or fall again. */
    double climb = walker->query->step + search->near + depth / 4;
    *cross = (crossing){cross->polygon,
                        from,
                        along,
                        {{out, walker->skin - sl_dot(out, from)},
                         {sl_scale(out, -1), depth + sl_dot(out, from)},
                         {level, -first - sl_dot(level, from)},
                         {sl_scale(level, -1), last + sl_dot(level, from)},
                         {sl_scale(up, -1), climb + sl_dot(up, from)},
                         {up, drop + search->near + depth / 4 - sl_dot(up, from)}}};
    return first < last;
}

/* Tries one walk, straight out from the edge to the middle of what the strip has of the polygon. */
static void try_crossing(flood *search, crossing *cross, uint32_t index) {
    sl_corners *corners = &search->memory->patches.corners;
    sl_corner_run polygon = polygon_at(search, index)->corners;
    sl_cutter strip = {cross->planes, CROSSING_PLANES, 0};
    if (!sl_reserve_for_cut(corners, polygon, &strip)) {
        search->walker->out_of_memory = true;
        return;
    }
    strip.count--;
    for (int cuts = 0; cuts < CIRCLE_CUTS; cuts++) {
        size_t count;
        const sl_vec3 *part = sl_common_part(corners, polygon, &strip, &count);
        sl_walker_add_work(search->walker, polygon.count);
        if (count == 0) {
            return;
        }
        sl_vec3 to = sl_corners_mean(part, count);
        if (is_in_circle(search, to)) {
            double along = sl_plan_dot(sl_sub(to, cross->from), cross->along);
            sl_vec3 edge = sl_add(cross->from, sl_scale(cross->along, along));
            sl_vec3 from = moved_in(search, cross->polygon, edge);
            try_walk(search, is_in_circle(search, from) ? from : edge, to, index);
            return;
        }
        sl_vec3 inward = sl_plan_direction(sl_sub(search->patches.center, to));
        cross->planes[CROSSING_PLANES - 1] =
            (sl_plane){inward, search->patches.half_side * (1 - cuts / 64.0) -
                                   sl_dot(inward, search->patches.center)};
        strip.count = CROSSING_PLANES;
    }
}

/* Tries one walk between the nearest points of two polygons, for a way that is not straight out
 * from an edge. */
static void try_shortest_way(flood *search, uint32_t from, uint32_t to) {
    const uint32_t both[2] = {from, to};
    sl_vec3 ends[2] = {{0, 0, 0}, {0, 0, 0}};
    double least = search->far;
    for (int side = 0; side < 2; side++) {
        const sl_vec3 *corners = corners_of(search, both[side]);
        const sl_vec3 *other = corners_of(search, both[1 - side]);
        uint32_t other_count = polygon_at(search, both[1 - side])->corners.count;
        for (size_t i = 0; i < polygon_at(search, both[side])->corners.count; i++) {
            sl_vec3 nearest = sl_nearest_on_outline(other, (int)other_count, corners[i]);
            double length = sl_plan_length(sl_sub(nearest, corners[i]));
            double climb = side == 0 ? nearest.z - corners[i].z : corners[i].z - nearest.z;
            sl_walker_add_work(search->walker, other_count);
            if (length < least && climb <= search->walker->query->step + search->near &&
                -climb <= search->walker->drop + search->near) {
                least = length;
                ends[side] = moved_in(search, both[side], corners[i]);
                ends[1 - side] = moved_in(search, both[1 - side], nearest);
            }
        }
    }
    if (least < search->far && is_in_circle(search, ends[0]) && is_in_circle(search, ends[1])) {
        try_walk(search, ends[0], ends[1], to);
    }
}

static void find_nearby(flood *search, const sl_vec3 *points, size_t count, double aside) {
    const sl_walker *walker = search->walker;
    double spare = search->near + aside;
    sl_box box = sl_plan_box(walker->axes, points, count, aside, walker->drop + spare,
                             walker->query->step + spare);
    sl_patches_find(&search->patches, box, &search->memory->nearby);
}

/* Goes on from a reached polygon to those that are at most `depth` from its edges. */
static void spread(flood *search, uint32_t index, double depth) {
    const sl_polygon_indices *nearby = &search->memory->nearby;
    size_t count = polygon_at(search, index)->corners.count;
    find_nearby(search, corners_of(search, index), count, depth);
    for (size_t i = 0, last = count - 1; i < count && nearby->count > 0; last = i++) {
        const sl_vec3 *corners = corners_of(search, index);
        crossing cross = {.polygon = index};
        if (!begin_crossing(search, corners[last], corners[i], depth, &cross)) {
            continue;
        }
        for (size_t j = 0; j < nearby->count && !sl_walker_must_stop(search->walker); j++) {
            if (!polygon_at(search, nearby->items[j])->is_reached) {
                try_crossing(search, &cross, nearby->items[j]);
            }
        }
    }
    for (size_t i = 0;
         depth > search->near && i < nearby->count && !sl_walker_must_stop(search->walker); i++) {
        if (!polygon_at(search, nearby->items[i])->is_reached) {
            try_shortest_way(search, index, nearby->items[i]);
        }
    }
}

/* The start may be on no polygon: too near a wall, over a gap, or on ground that is not allowed. */
static void leave_start(flood *search, double reach) {
    const sl_polygon_indices *nearby = &search->memory->nearby;
    sl_vec3 start = search->patches.center;
    find_nearby(search, &start, 1, reach);
    for (size_t i = 0; i < nearby->count && !sl_walker_must_stop(search->walker); i++) {
        uint32_t index = nearby->items[i];
        const sl_vec3 *corners = corners_of(search, index);
        size_t count = polygon_at(search, index)->corners.count;
        sl_vec3 nearest = sl_nearest_on_outline(corners, (int)count, start);
        if (sl_plan_holds(corners, count, start)) {
            sl_room room = {.walker = search->walker};
            sl_room_set_floor(&room, polygon_at(search, index)->face);
            nearest = sl_room_on_floor(&room, start);
        }
        sl_vec3 to = moved_in(search, index, nearest);
        if (is_in_circle(search, to)) {
            try_walk(search, start, to, index);
        }
    }
}

static bool has_room(const flood *search) {
    return search->memory->patches.corners.count <= SL_MAX_REACH_CORNERS;
}

static bool can_go_on(const flood *search) {
    return has_room(search) && !sl_walker_must_stop(search->walker);
}

bool sl_find_reach(sl_walker *walker, sl_reach_memory *memory, const float start[3],
                   double distance) {
    flood search = {walker, memory, .patches = {walker, &memory->patches, .half_side = distance}};
    sl_polygon_indices *reached = &memory->reached;
    reached->count = 0;
    sl_patches_clear(&search.patches);
    sl_walk_end settled = sl_walker_go(walker, start, start);
    if (settled.status == SL_WALK_NO_GROUND) {
        return true;
    }
    search.patches.center = sl_to_plan(walker->axes, settled.point);
    sl_walker_reset_at(walker, search.patches.center, distance);
    search.near = 4 * walker->height_tolerance;
    search.far = 2 * (walker->query->radius + walker->query->step + search.near);
    /* A walker that starts where it would not go may come out on any side of that. */
    bool is_stranded = settled.status == SL_WALK_SURFACE || sl_is_too_wet(walker, settled.point);
    double reach = is_stranded ? distance : search.far;
    do {
        leave_start(&search, reach);
        reach *= 2;
    } while (reached->count == 0 && reach < 2 * distance && can_go_on(&search));
    /* Most polygons are reached from one that they touch, so the costlier tries come last. */
    for (size_t near = 0, far = 0; far < reached->count && can_go_on(&search);) {
        if (near < reached->count) {
            spread(&search, reached->items[near++], search.near);
        } else {
            spread(&search, reached->items[far++], search.far);
        }
    }
    return has_room(&search);
}
