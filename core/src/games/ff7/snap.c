/* Snapping, in which only the file's own triangles count and nothing is in the way. */
#include "queries/character/snap.h"

#include "fail.h"
#include "games/ff7/queries.h"
#include "games/ff7/rules.h"

typedef struct snap_call {
    sl_ff7_rules rules;
    sl_vec3 shift; /* From the triangles to the copy of the map that the answer is in. */
} snap_call;

static bool is_walkable(const void *data, int32_t triangle) {
    const sl_ff7_rules *rules = &((const snap_call *)data)->rules;
    return triangle < rules->ff7->triangle_count && sl_ff7_is_walkable(rules, triangle, false);
}

/* A world map wraps or repeats, so the search is also run from the point's eight neighbouring
 * copies. */
static void search_map(sl_ground_search *search, snap_call *call) {
    const sl_ff7 *ff7 = call->rules.ff7;
    sl_vec3 given = search->point;
    int32_t x = sl_wrap((int32_t)floor(given.x), SL_WORLD_WIDTH);
    int32_t z = sl_wrap((int32_t)floor(given.z), SL_WORLD_DEPTH);
    const sl_chunk *chunk = &ff7->chunks[ff7->cells[z >> SL_CHUNK_BITS][x >> SL_CHUNK_BITS].chunk];
    sl_vec3 own_copy = {floor(given.x) - (chunk->x + x % SL_FF7_CHUNK_SIZE), 0,
                        floor(given.z) - (chunk->z + z % SL_FF7_CHUNK_SIZE)};
    static const double sides[3] = {0, -SL_FF7_CHUNK_SIZE, SL_FF7_CHUNK_SIZE};
    for (int i = 0; i < 9; i++) {
        sl_vec3 shift =
            sl_add(own_copy, (sl_vec3){sides[i % 3] * ff7->columns, 0, sides[i / 3] * ff7->rows});
        double squared = search->squared;
        sl_face face = search->face;
        search->point = sl_sub(given, shift);
        sl_search_static(search);
        if (search->squared != squared || !sl_face_equals(search->face, face)) {
            call->shift = shift;
        }
    }
}

static bool round_to_units(const sl_ground_search *search, sl_vec3 near, float point[3]) {
    const snap_call *call = search->data;
    sl_vec3_store(point,
                  sl_add((sl_vec3){round(near.x), round(near.y), round(near.z)}, call->shift));
    sl_found found = sl_ff7_look_up(&call->rules, point, NULL, NULL);
    point[sl_plan_axes_for(search->context->world->description.up).up] = (float)found.height;
    return found.status == SL_GROUND_FOUND && found.triangle == search->face.triangle;
}

static void snap_point(sl_ground_search *search, const float given[3], float point[3]) {
    (void)given;
    snap_call *call = search->data;
    if (call->rules.ff7->chunks) {
        search_map(search, call);
    } else {
        sl_search_static(search);
    }
    if (search->face.triangle != SL_NONE) {
        sl_snap_round_inward(search, round_to_units, 1, call->shift, point);
    }
}

sl_status sl_ff7_snap(const sl_context *context, const sl_snap_query *query, sl_snap_result *result,
                      sl_error *error) {
    sl_ground_search search;
    snap_call call = {0};
    if (sl_snap_has_body(query)) {
        return SL_FAIL(error, SL_INVALID,
                       "by FF7's rules, snap takes no radius or height; ask for plain ones");
    }
    SL_TRY(sl_snap_begin(&search, context, query, error));
    SL_TRY(sl_ff7_rules_from(&call.rules, context, &query->ff7, &search.rules, NULL, error));
    search.accepts = is_walkable;
    search.data = &call;
    return sl_snap_all(&search, query, snap_point, result, error);
}
