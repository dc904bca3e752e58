/* A flood over the free polygons. It goes from one to another only where a real walk does, so it
 * has no rules of its own for steps, drops, bevels and gaps. */
#include "queries/character/places/reach.h"

#include "collide/segment.h"
#include "queries/character/liquids.h"

#include <stdlib.h>

enum {
    CROSSING_PLANES = 7, /* The four sides of a strip, its top and bottom, and a tangent. */
    CIRCLE_CUTS = 4,
};

void sl_reach_memory_free(sl_reach_memory *memory) {
    sl_patch_memory_free(&memory->patches);
    free(memory->reached.items);
    free(memory->frontier.items);
    free(memory->nearby.items);
}

static sl_free_polygon *polygon_at(const sl_reach *reach, uint32_t index) {
    return &reach->memory->patches.polygons.items[index];
}

static const sl_vec3 *corners_of(const sl_reach *reach, uint32_t index) {
    return &reach->memory->patches.corners.items[polygon_at(reach, index)->corners.first];
}

/* Moves a point of a polygon a little toward its middle, so that it is not on an edge. */
static sl_vec3 moved_in(const sl_reach *reach, uint32_t index, sl_vec3 point) {
    sl_vec3 middle =
        sl_corners_mean(corners_of(reach, index), polygon_at(reach, index)->corners.count);
    double length = sl_plan_length(sl_sub(middle, point));
    double most = sl_min(reach->near, reach->patches.half_side / 16);
    return length > most ? sl_lerp(point, middle, most / length) : middle;
}

static sl_walk_end walk(const sl_reach *reach, sl_vec3 from, sl_vec3 to) {
    sl_walker *walker = reach->walker;
    float start[3];
    float target[3];
    sl_from_plan(start, walker->axes, from);
    sl_from_plan(target, walker->axes, to);
    sl_walk_end end = sl_walker_go(walker, start, target);
    sl_walker_reset_at(walker, reach->patches.center, reach->patches.half_side);
    return end;
}

static bool arrives(const sl_reach *reach, sl_vec3 from, sl_vec3 to) {
    sl_walk_end end = walk(reach, from, to);
    return end.status == SL_WALK_REACHED &&
           fabs(end.point[reach->walker->axes.up] - to.z) <= reach->near;
}

bool sl_reach_walk_to(const sl_reach *reach, sl_vec3 point) {
    static const double detours[] = {0.2, -0.2, 0.6, -0.6};
    sl_vec3 start = reach->patches.center;
    sl_vec3 aside = {start.y - point.y, point.x - start.x, 0};
    bool has_arrived = arrives(reach, start, point);
    for (size_t i = 0; i < sizeof detours / sizeof *detours && !has_arrived; i++) {
        sl_walk_end turn =
            walk(reach, start, sl_add(sl_lerp(start, point, 0.5), sl_scale(aside, detours[i])));
        /* From a pause on a bevel, it could climb more than a step. */
        has_arrived = turn.status == SL_WALK_REACHED &&
                      sl_is_walkable_face(reach->walker, turn.face) &&
                      arrives(reach, sl_to_plan(reach->walker->axes, turn.point), point);
    }
    return has_arrived;
}

static void add_to_frontier(sl_reach *reach, size_t index) {
    double squared = sl_box_distance_squared(&polygon_at(reach, (uint32_t)index)->box, reach->goal);
    reach->walker->out_of_memory |= !sl_heap_push(&reach->memory->frontier, squared, index);
}

static void mark_reached(sl_reach *reach, uint32_t index) {
    polygon_at(reach, index)->is_reached = true;
    reach->walker->out_of_memory |= !SL_PUSH(reach->memory->reached, index);
    add_to_frontier(reach, index);
}

/* Marks the polygon as reached if the walker gets from one point to another on that polygon. */
static void try_walk(sl_reach *reach, sl_vec3 from, sl_vec3 to, uint32_t index) {
    if (arrives(reach, from, to)) {
        mark_reached(reach, index);
    }
}

/* Whether the way is blocked both at the lower end's knee and at the higher end's head. Most tries
 * that fail are through a wall, and these two lines cost a tenth of a walk. */
static bool is_walled_off(const sl_reach *reach, sl_vec3 from, sl_vec3 to) {
    sl_walker *walker = reach->walker;
    const double heights[2] = {sl_min(from.z, to.z) + sl_walker_knee(walker) + reach->near,
                               sl_max(from.z, to.z) + sl_walker_head(walker)};
    float origins[2][3];
    float targets[2][3];
    for (int i = 0; i < 2; i++) {
        sl_from_plan(origins[i], walker->axes, (sl_vec3){from.x, from.y, heights[i]});
        sl_from_plan(targets[i], walker->axes, (sl_vec3){to.x, to.y, heights[i]});
    }
    sl_filter solid = walker->filter;
    solid.flags = SL_OBJECT_BLOCKS_MOVEMENT;
    solid.bodies[0].step = 0;
    uint8_t statuses[2] = {SL_SIGHT_CLEAR, SL_SIGHT_CLEAR};
    walker->out_of_memory |=
        !sl_cast_any(walker->context, &solid, (sl_segments){*origins, 3, *targets, 2}, statuses);
    return statuses[0] == SL_SIGHT_BLOCKED && statuses[1] == SL_SIGHT_BLOCKED;
}

/* The same as try_walk, from a reached polygon. */
static void try_way(sl_reach *reach, sl_vec3 from, sl_vec3 to, uint32_t index) {
    if (sl_plan_length(sl_sub(to, from)) <= 4 * reach->near || !is_walled_off(reach, from, to)) {
        try_walk(reach, from, to, index);
    }
}

/* A part of a reached polygon's edge, and the strip outside it to which a walker may cross. */
typedef struct crossing {
    uint32_t polygon;
    sl_vec3 from, along; /* Along it, one unit as seen from above. */
    sl_plane planes[CROSSING_PLANES];
} crossing;

/* False if the edge is outside the circle. */
static bool begin_crossing(const sl_reach *reach, sl_vec3 from, sl_vec3 to, double depth,
                           crossing *cross) {
    const sl_walker *walker = reach->walker;
    double length = sl_plan_length(sl_sub(to, from));
    if (!(length > 0)) {
        return false;
    }
    sl_vec3 along = sl_scale(sl_sub(to, from), 1 / length);
    sl_vec3 level = {along.x, along.y, 0};
    sl_vec3 out = {along.y, -along.x, 0};
    sl_vec3 offset = sl_sub(reach->patches.center, from);
    double radius = reach->patches.half_side;
    double aside = sl_dot(offset, out);
    double half_chord = sqrt(sl_max(radius * radius - aside * aside, 0));
    double first = sl_max(sl_dot(offset, level) - half_chord, 0);
    double last = sl_min(sl_dot(offset, level) + half_chord, length);
    /* This measures the height over the edge. */
    sl_vec3 up = {-along.z * along.x, -along.z * along.y, 1};
    double drop = sl_min(walker->drop, 4 * (double)SL_MAX_COORDINATE);
    /* Across a bevel or a gap, the ground may already rise or fall again. */
    double climb = walker->query->step + reach->near + depth / 4;
    *cross = (crossing){cross->polygon,
                        from,
                        along,
                        {{out, walker->skin - sl_dot(out, from)},
                         {sl_scale(out, -1), depth + sl_dot(out, from)},
                         {level, -first - sl_dot(level, from)},
                         {sl_scale(level, -1), last + sl_dot(level, from)},
                         {sl_scale(up, -1), climb + sl_dot(up, from)},
                         {up, drop + reach->near + depth / 4 - sl_dot(up, from)}}};
    return first < last;
}

/* Tries one walk, straight out from the edge to the middle of what the strip has of the polygon. */
static void try_crossing(sl_reach *reach, crossing *cross, uint32_t index) {
    sl_corners *corners = &reach->memory->patches.corners;
    sl_corner_run polygon = polygon_at(reach, index)->corners;
    sl_cutter strip = {cross->planes, CROSSING_PLANES, 0};
    if (!sl_reserve_for_cut(corners, polygon, &strip)) {
        reach->walker->out_of_memory = true;
        return;
    }
    strip.count--;
    for (int cuts = 0; cuts < CIRCLE_CUTS; cuts++) {
        size_t count;
        const sl_vec3 *part = sl_common_part(corners, polygon, &strip, &count);
        sl_walker_add_work(reach->walker, polygon.count);
        if (count == 0) {
            return;
        }
        sl_vec3 to = sl_corners_mean(part, count);
        if (sl_reach_is_in_circle(reach, to)) {
            double along = sl_plan_dot(sl_sub(to, cross->from), cross->along);
            sl_vec3 edge = sl_add(cross->from, sl_scale(cross->along, along));
            sl_vec3 from = moved_in(reach, cross->polygon, edge);
            try_way(reach, sl_reach_is_in_circle(reach, from) ? from : edge, to, index);
            return;
        }
        sl_vec3 inward = sl_plan_direction(sl_sub(reach->patches.center, to));
        cross->planes[CROSSING_PLANES - 1] =
            (sl_plane){inward, reach->patches.half_side * (1 - cuts / 64.0) -
                                   sl_dot(inward, reach->patches.center)};
        strip.count = CROSSING_PLANES;
    }
}

/* Tries one walk between the nearest points of two polygons, for a way that is not straight out
 * from an edge. */
static void try_shortest_way(sl_reach *reach, uint32_t from, uint32_t to) {
    const uint32_t both[2] = {from, to};
    sl_vec3 ends[2] = {{0, 0, 0}, {0, 0, 0}};
    double least = reach->far;
    for (int side = 0; side < 2; side++) {
        const sl_vec3 *corners = corners_of(reach, both[side]);
        const sl_vec3 *other = corners_of(reach, both[1 - side]);
        uint32_t other_count = polygon_at(reach, both[1 - side])->corners.count;
        for (size_t i = 0; i < polygon_at(reach, both[side])->corners.count; i++) {
            sl_vec3 nearest = sl_nearest_on_outline(other, (int)other_count, corners[i]);
            double length = sl_plan_length(sl_sub(nearest, corners[i]));
            double climb = side == 0 ? nearest.z - corners[i].z : corners[i].z - nearest.z;
            sl_walker_add_work(reach->walker, other_count);
            if (length < least && climb <= reach->walker->query->step + reach->near &&
                -climb <= reach->walker->drop + reach->near) {
                least = length;
                ends[side] = moved_in(reach, both[side], corners[i]);
                ends[1 - side] = moved_in(reach, both[1 - side], nearest);
            }
        }
    }
    if (least < reach->far && sl_reach_is_in_circle(reach, ends[0]) &&
        sl_reach_is_in_circle(reach, ends[1])) {
        try_way(reach, ends[0], ends[1], to);
    }
}

static void find_nearby(sl_reach *reach, const sl_vec3 *points, size_t count, double aside) {
    const sl_walker *walker = reach->walker;
    double spare = reach->near + aside;
    sl_box box = sl_plan_box(walker->axes, points, count, aside, walker->drop + spare,
                             walker->query->step + spare);
    sl_patches_find(&reach->patches, box, &reach->memory->nearby);
}

/* Goes on from a reached polygon to those that are at most `depth` from its edges. */
static void spread(sl_reach *reach, uint32_t index, double depth) {
    const sl_polygon_indices *nearby = &reach->memory->nearby;
    size_t count = polygon_at(reach, index)->corners.count;
    find_nearby(reach, corners_of(reach, index), count, depth);
    for (size_t i = 0, last = count - 1; i < count && nearby->count > 0; last = i++) {
        const sl_vec3 *corners = corners_of(reach, index);
        crossing cross = {.polygon = index};
        if (!begin_crossing(reach, corners[last], corners[i], depth, &cross)) {
            continue;
        }
        for (size_t j = 0; j < nearby->count && !sl_walker_must_stop(reach->walker); j++) {
            if (!polygon_at(reach, nearby->items[j])->is_reached) {
                try_crossing(reach, &cross, nearby->items[j]);
            }
        }
    }
    for (size_t i = 0;
         depth > reach->near && i < nearby->count && !sl_walker_must_stop(reach->walker); i++) {
        if (!polygon_at(reach, nearby->items[i])->is_reached) {
            try_shortest_way(reach, index, nearby->items[i]);
        }
    }
}

static bool has_long_drop(const sl_reach *reach) {
    return reach->walker->drop * SL_WALL_NORMAL_UP > reach->far / 4;
}

double sl_reach_cliff_lean(const sl_reach *reach, const sl_candidate *candidate) {
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, reach->walker->axes, candidate->triangle);
    sl_vec3 normal = sl_corners_normal(corners);
    return has_long_drop(reach) && normal.z > 0 &&
                   sl_walker_footing(reach->walker, normal, SL_NONE) == SL_FOOTING_WALL
               ? normal.z / sl_plan_length(normal)
               : 0;
}

typedef struct cliff_search {
    const sl_reach *reach;
    double lean, foot; /* The greatest and the lowest. */
} cliff_search;

static bool add_cliff(void *data, const sl_candidate *candidate) {
    cliff_search *search = data;
    const sl_walker *walker = search->reach->walker;
    double lean = sl_reach_cliff_lean(search->reach, candidate);
    search->lean = sl_max(search->lean, lean);
    for (int i = 0; i < 3 && lean > 0; i++) {
        search->foot = sl_min(search->foot, candidate->triangle->vertices[i][walker->axes.up]);
    }
    return !sl_walker_must_stop(walker);
}

/* How far from a polygon a walker may land. The search widens for as long as a cliff goes on. */
static double landing_distance(const sl_reach *reach, uint32_t index) {
    const sl_walker *walker = reach->walker;
    const sl_free_polygon *polygon = polygon_at(reach, index);
    cliff_search search = {reach, 0, INFINITY};
    double distance = reach->far;
    for (double searched = 0; distance > searched && !sl_walker_must_stop(walker);) {
        searched = distance;
        sl_box box = sl_plan_box(walker->axes, corners_of(reach, index), polygon->corners.count,
                                 searched, walker->drop, 0);
        sl_walker_overlap_ground(walker, box, add_cliff, &search);
        double fall = sl_max(polygon->box.max[walker->axes.up] - search.foot, 0);
        distance = reach->far +
                   sl_min(sl_min(fall, walker->drop) * search.lean, 2 * reach->patches.half_side);
    }
    return distance;
}

static void spread_far(sl_reach *reach, uint32_t index) {
    spread(reach, index, reach->far);
    double distance = has_long_drop(reach) ? landing_distance(reach, index) : 0;
    if (distance > reach->far + reach->near) {
        spread(reach, index, distance);
    }
}

/* The start may be on no polygon: too near a wall, over a gap, or on ground that is not allowed. */
static void try_from_start(sl_reach *reach, double distance) {
    const sl_polygon_indices *nearby = &reach->memory->nearby;
    sl_vec3 start = reach->patches.center;
    find_nearby(reach, &start, 1, distance);
    for (size_t i = 0; i < nearby->count && !sl_walker_must_stop(reach->walker); i++) {
        uint32_t index = nearby->items[i];
        const sl_vec3 *corners = corners_of(reach, index);
        size_t count = polygon_at(reach, index)->corners.count;
        sl_vec3 nearest = sl_nearest_on_outline(corners, (int)count, start);
        if (sl_plan_holds(corners, count, start)) {
            sl_room room = {.walker = reach->walker};
            sl_room_set_floor(&room, polygon_at(reach, index)->face);
            nearest = sl_room_on_floor(&room, start);
        }
        sl_vec3 to = moved_in(reach, index, nearest);
        if (sl_reach_is_in_circle(reach, to)) {
            try_walk(reach, start, to, index);
        }
    }
}

/* Whether some walk from the start gets that far: in one of eight directions, or along what stops
 * that, as in a slot. */
static bool can_get_away(const sl_reach *reach, double distance) {
    sl_vec3 start = reach->patches.center;
    sl_vec3 way = {distance, 0, 0};
    for (int i = 0; i < 8; i++) {
        sl_walk_end end = walk(reach, start, sl_add(start, way));
        sl_vec3 along = {-end.normal.y * distance, end.normal.x * distance, 0};
        if (end.status == SL_WALK_REACHED ||
            (sl_plan_length(along) > 0 &&
             walk(reach, start, sl_add(start, along)).status == SL_WALK_REACHED)) {
            return true;
        }
        way = sl_scale((sl_vec3){way.x - way.y, way.x + way.y, 0}, sqrt(0.5));
    }
    return false;
}

static void leave_start(sl_reach *reach) {
    sl_walker *walker = reach->walker;
    double radius = reach->patches.half_side;
    float start[3];
    sl_from_plan(start, walker->axes, reach->patches.center);
    /* A walker that starts where it would not go may come out on any side of that. */
    bool is_stranded = reach->start_status == SL_WALK_SURFACE || sl_is_too_wet(walker, start);
    double distance = is_stranded ? radius : reach->far;
    do {
        try_from_start(reach, distance);
        distance *= 2;
    } while (reach->memory->reached.count == 0 && distance < 2 * radius &&
             sl_reach_can_go_on(reach) && can_get_away(reach, distance / 8));
    reach->has_left_start = true;
}

/* False if nothing is left to try. Most polygons are reached from one that they touch, so the
 * costlier tries come last. */
static bool advance(sl_reach *reach) {
    sl_reach_memory *memory = reach->memory;
    if (!reach->has_left_start) {
        leave_start(reach);
    } else if (memory->frontier.count > 0) {
        spread(reach, (uint32_t)sl_heap_pop(&memory->frontier).item, reach->near);
    } else if (reach->far_count < memory->reached.count) {
        spread_far(reach, memory->reached.items[reach->far_count++]);
    } else {
        reach->is_complete = true;
    }
    return !reach->is_complete && sl_reach_can_go_on(reach);
}

bool sl_reach_begin(sl_reach *reach, sl_walker *walker, sl_reach_memory *memory,
                    const float start[3], double distance) {
    sl_walk_end settled = sl_walker_go(walker, start, start);
    *reach =
        (sl_reach){walker,
                   memory,
                   {walker, &memory->patches, sl_to_plan(walker->axes, settled.point), distance},
                   .start_status = settled.status,
                   .goal = sl_vec3_load(settled.point)};
    memory->reached.count = memory->frontier.count = 0;
    sl_patches_clear(&reach->patches);
    if (settled.status == SL_WALK_NO_GROUND) {
        return false;
    }
    sl_walker_reset_at(walker, reach->patches.center, distance);
    reach->near = 4 * walker->height_tolerance;
    reach->far = 2 * (walker->query->radius + walker->query->step + reach->near);
    return true;
}

bool sl_reach_flood(sl_reach *reach, size_t most) {
    while (reach->memory->reached.count <= most && advance(reach)) {
    }
    return reach->memory->reached.count <= most;
}

/* Each entry is read before a push can write over it. */
static void aim_at(sl_reach *reach, sl_vec3 point) {
    sl_heap *frontier = &reach->memory->frontier;
    size_t count = frontier->count;
    reach->goal = sl_vec3_from_plan(reach->walker->axes, point);
    frontier->count = 0;
    for (size_t i = 0; i < count; i++) {
        add_to_frontier(reach, frontier->items[i].item);
    }
    sl_walker_add_work(reach->walker, count);
}

bool sl_reach_flood_to(sl_reach *reach, sl_face face, sl_vec3 point) {
    int32_t index = sl_patches_locate(&reach->patches, face, point, &reach->memory->nearby);
    if (index == SL_NONE) {
        return false;
    }
    aim_at(reach, point);
    while (!polygon_at(reach, (uint32_t)index)->is_reached && advance(reach)) {
    }
    return polygon_at(reach, (uint32_t)index)->is_reached;
}
