/* The snap query: the nearest point on ground that a walker can stand on. */
#include "fail.h"
#include "ff7/rules.h"
#include "walking/strip.h"

typedef struct snapping {
    const sl_world *world;
    sl_scratch *scratch;
    sl_ground_rules rules;
    sl_ff7_rules ff7;
    sl_plan_axes axes;
    uint64_t work;

    sl_vec3 point;
    double squared; /* The distance to beat. */
    sl_facet best;  /* Its index is SL_NONE and its mover NULL until one is found. */
    sl_vec3 nearest;
} snapping;

static bool has_found(const snapping *snap) {
    return snap->best.mover || snap->best.index != SL_NONE;
}

/* The triangle must have some area. */
static sl_vec3 nearest_on(const sl_triangle *triangle, sl_vec3 normal, sl_vec3 point) {
    sl_vec3 corners[3];
    sl_triangle_load(corners, triangle);
    sl_vec3 best = point;
    double least = INFINITY;
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        sl_vec3 offset = sl_sub(point, corners[last]);
        if (sl_dot(sl_cross(edge, offset), normal) < 0) {
            double part = sl_min(sl_max(sl_dot(offset, edge) / sl_dot(edge, edge), 0), 1);
            sl_vec3 gap = sl_sub(offset, sl_scale(edge, part));
            if (sl_dot(gap, gap) < least) {
                least = sl_dot(gap, gap);
                best = sl_add(corners[last], sl_scale(edge, part));
            }
        }
    }
    double above = sl_dot(sl_sub(point, corners[0]), normal) / sl_dot(normal, normal);
    return least < INFINITY ? best : sl_sub(point, sl_scale(normal, above));
}

static bool comes_first(const sl_facet *a, const sl_facet *b) {
    return a->mover && b->mover ? sl_facet_precedes(a, b)
                                : !a->mover && (b->mover || a->index < b->index);
}

static void try_facet(snapping *snap, const sl_facet *facet) {
    sl_vec3 normal = sl_triangle_normal(&facet->triangle);
    if ((snap->axes.up == 1 ? normal.y : normal.z) <= SL_SHEER_UPNESS * sl_length(normal)) {
        return;
    }
    sl_vec3 nearest = nearest_on(&facet->triangle, normal, snap->point);
    sl_vec3 gap = sl_sub(nearest, snap->point);
    double squared = sl_dot(gap, gap);
    /* Two triangles that share their nearest point may round its distance differently. */
    double rounding = snap->squared < INFINITY ? snap->squared * 0x1p-40 : 0;
    if (squared < snap->squared - rounding ||
        (squared <= snap->squared + rounding &&
         (!has_found(snap) || comes_first(facet, &snap->best)))) {
        snap->squared = squared;
        snap->best = *facet;
        snap->nearest = nearest;
    }
}

static bool counts(const snapping *snap, int32_t face) {
    return face >= 0 && sl_is_own_floor(snap->world, &snap->rules, face) &&
           (!snap->ff7.applies || (face < snap->world->ff7->triangle_count &&
                                   sl_ff7_is_walkable(&snap->ff7, face, false)));
}

typedef struct branch {
    double squared;
    uint32_t child;
} branch;

/* Pushes a node's children so that the nearest is on top. */
static size_t push_children(const snapping *snap, const sl_solids_node *node, branch *stack) {
    size_t count = 0;
    for (int i = 0; i < SL_SOLIDS_WIDTH; i++) {
        sl_box box = {{node->min[0][i], node->min[1][i], node->min[2][i]},
                      {node->max[0][i], node->max[1][i], node->max[2][i]}};
        if (sl_box_is_empty(&box)) {
            continue;
        }
        branch added = {sl_box_distance_squared(&box, snap->point), node->children[i]};
        size_t place = count++;
        for (; place > 0 && stack[place - 1].squared < added.squared; place--) {
            stack[place] = stack[place - 1];
        }
        stack[place] = added;
    }
    return count;
}

static void search_world(snapping *snap) {
    const sl_solids *solids = snap->world->solids;
    branch stack[SL_SOLIDS_STACK];
    stack[0] = (branch){0, 0};
    for (size_t waiting = 1; waiting > 0;) {
        branch next = stack[--waiting];
        if (next.squared * (1 - 0x1p-39) > snap->squared) {
            continue;
        }
        sl_solids_run run = sl_solids_leaf(solids, next.child);
        snap->work += 2 * run.count + 2;
        if (run.count == 0) {
            waiting += push_children(snap, &solids->nodes[next.child >> SL_SOLIDS_COUNT_BITS],
                                     stack + waiting);
        }
        for (uint32_t i = 0; i < run.count; i++) {
            int32_t face = run.faces[i];
            if (counts(snap, face)) {
                try_facet(snap, &(sl_facet){snap->world->triangles[face], NULL, face, 0});
            }
        }
    }
}

static bool visit_facet(void *context, const sl_facet *given) {
    snapping *snap = context;
    sl_facet facet = *given;
    if (facet.mover->state.flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&facet.triangle, snap->world->description.up);
    }
    if (sl_ground_rules_allow(snap->world, &snap->rules, &facet.triangle,
                              sl_facet_surface(snap->world, &facet))) {
        try_facet(snap, &facet);
    }
    snap->work += 8;
    return snap->work <= SL_MAX_QUERY_WORK;
}

static void search_movers(snapping *snap) {
    double reach = sl_min(sqrt(snap->squared), 4 * (double)SL_MAX_COORDINATE);
    sl_box box = sl_box_around(snap->point);
    box = sl_box_padded(box, reach + sl_rounding_slack(sl_box_size(&box) + (float)reach));
    sl_probe_movers(snap->world, &(sl_probe){.box = box,
                                             .flags = SL_OBJECT_GROUND,
                                             .layers = snap->rules.layers,
                                             .visit = visit_facet,
                                             .context = snap});
}

/* A world map wraps or repeats, so the search is also run from the point's eight neighbouring
 * copies. Returns what takes the winner's place among the triangles back to beside the point. */
static sl_vec3 search_map(snapping *snap) {
    const sl_ff7 *ff7 = snap->world->ff7;
    sl_vec3 given = snap->point;
    int32_t x = sl_wrap((int32_t)floor(given.x), SL_WORLD_WIDTH);
    int32_t z = sl_wrap((int32_t)floor(given.z), SL_WORLD_DEPTH);
    const sl_chunk *chunk = &ff7->chunks[ff7->cells[z >> SL_CHUNK_BITS][x >> SL_CHUNK_BITS].chunk];
    sl_vec3 home = {floor(given.x) - (chunk->x + x % SL_FF7_CHUNK_SIZE), 0,
                    floor(given.z) - (chunk->z + z % SL_FF7_CHUNK_SIZE)};
    sl_vec3 winner = home;
    static const double sides[3] = {0, -SL_FF7_CHUNK_SIZE, SL_FF7_CHUNK_SIZE};
    for (int i = 0; i < 9; i++) {
        sl_vec3 shift =
            sl_add(home, (sl_vec3){sides[i % 3] * ff7->columns, 0, sides[i / 3] * ff7->rows});
        snapping before = *snap;
        snap->point = sl_sub(given, shift);
        search_world(snap);
        if (snap->squared != before.squared || snap->best.index != before.best.index) {
            winner = shift;
        }
    }
    snap->point = given;
    return winner;
}

/* Whether a ground query finds the floor at the point, whose height is then set. */
static bool try_point(snapping *snap, sl_vec3 near, sl_vec3 shift, float point[3]) {
    if (!snap->ff7.applies) {
        sl_vec3_store(point, near);
        point[snap->axes.up] = sl_floor_height(&snap->best.triangle, snap->axes, point);
        return !isnan(point[snap->axes.up]);
    }
    sl_vec3_store(point, sl_add((sl_vec3){round(near.x), round(near.y), round(near.z)}, shift));
    sl_found found = sl_ff7_look_up(&snap->ff7, point, NULL, NULL, &snap->work);
    point[snap->axes.up] = (float)found.height;
    return found.status == SL_GROUND_FOUND && found.triangle == snap->best.index;
}

/* Rounding can put the nearest point just outside its triangle, so it is moved in by growing
 * steps. A corner is the last resort. */
static void settle(snapping *snap, sl_vec3 shift, float point[3]) {
    sl_vec3 corners[3];
    sl_triangle_load(corners, &snap->best.triangle);
    sl_vec3 middle = sl_scale(sl_add(sl_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    double length = sl_length(sl_sub(middle, snap->nearest));
    sl_box box = sl_triangle_box(&snap->best.triangle);
    double step = snap->ff7.applies ? 1 : sl_rounding_slack(sl_box_size(&box)) / 4;
    double part = 0;
    while (part < 1) {
        if (try_point(snap, sl_lerp(snap->nearest, middle, part), shift, point)) {
            return;
        }
        part = 2 * part + step / length;
    }
    sl_vec3 corner = corners[0];
    for (int i = 1; i < 3; i++) {
        bool nearer =
            sl_length(sl_sub(corners[i], snap->nearest)) < sl_length(sl_sub(corner, snap->nearest));
        corner = nearer ? corners[i] : corner;
    }
    sl_vec3_store(point, sl_add(corner, shift));
}

static sl_ground_status snap_point(snapping *snap, const float given[3], double distance,
                                   float point[3]) {
    snap->best = (sl_facet){.index = SL_NONE};
    point[0] = point[1] = point[2] = NAN;
    if (!sl_point_is_valid(given)) {
        return SL_GROUND_INVALID;
    }
    snap->point = sl_vec3_load(given);
    double limit = distance + sl_rounding_slack(sl_point_size(given));
    snap->squared = limit * limit;
    sl_vec3 shift = {0, 0, 0};
    if (snap->ff7.applies && snap->world->ff7->chunks) {
        shift = search_map(snap);
    } else {
        search_world(snap);
    }
    if (!snap->ff7.applies) {
        search_movers(snap);
    }
    if (!has_found(snap)) {
        return SL_GROUND_NONE;
    }
    settle(snap, shift, point);
    return SL_GROUND_FOUND;
}

sl_status sl_world_snap(const sl_world *world, sl_scratch *scratch, const sl_snap_query *query,
                        sl_snap_result *result, sl_error *error) {
    *result = (sl_snap_result){0};
    SL_TRY(sl_check_points(query->points, query->count, error));
    double distance = query->distance.set ? query->distance.value : INFINITY;
    if (!(distance >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the distance is %g; it must be at least 0", distance);
    }
    sl_ground_query filter = {.pick = SL_PICK_NEAREST,
                              .max_slope_degrees = query->max_slope_degrees,
                              .layers = query->layers,
                              .surfaces = query->surfaces,
                              .surface_count = query->surface_count,
                              .ff7 = query->ff7};
    snapping snap = {world, scratch, .axes = sl_plan_axes_for(world->description.up)};
    SL_TRY(sl_ground_rules_from(&snap.rules, world, scratch, &filter, error));
    SL_TRY(sl_ff7_rules_from(&snap.ff7, world, &filter, &snap.rules, true, error));
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    float *points = sl_columns_take(columns, 3 * query->count, sizeof *points);
    float *distances = sl_columns_take(columns, query->count, sizeof *distances);
    sl_face_columns floors = sl_face_columns_take(world, columns, query->count);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < query->count; i++) {
        const float *given = &query->points[3 * i];
        statuses[i] = (uint8_t)snap_point(&snap, given, distance, &points[3 * i]);
        bool found = statuses[i] == SL_GROUND_FOUND;
        distances[i] =
            found ? (float)sl_length(sl_sub(sl_vec3_load(&points[3 * i]), snap.point)) : NAN;
        sl_face_columns_set(&floors, i,
                            snap.best.mover ? sl_facet_identify(world, &snap.best)
                                            : sl_face_identify(world, scratch, snap.best.index));
        SL_TRY(sl_check_work(snap.work, error));
    }
    *result = (sl_snap_result){query->count,   statuses,         points,          distances,
                               floors.objects, floors.triangles, floors.surfaces, floors.movers};
    return SL_OK;
}
