#include "build/occluders/joins.h"

#include "collide/overlap.h"
#include "golden_ratio.h"

#include <stdlib.h>

enum {
    /* Each takes about 100 bytes, and four times that while it is welded. */
    MAX_WELDED_TRIANGLES = 1 << 23,
    /* Edges that are tried in search of joints, shared evenly among the meshes. */
    TRIED_EDGES = 1 << 17,
    LEAST_TRIED_EDGES = 64,
    /* Edges that meet by chance are far rarer than one in this many. */
    EDGES_PER_JOINT = 2048,
};

typedef struct mesh_survey {
    size_t index;
    size_t placement_count; /* That are opaque, as are those below. */
    size_t triangle_count;
    size_t joint_count;
} mesh_survey;

typedef struct edge_search {
    const sl_placed_mesh *placed;
    sl_vec3 from, along; /* The second has length 1. */
    double length;
    double tolerance;
} edge_search;

/* Whether an edge runs along the one that is sought, for half of the shorter one's length. */
static bool runs_along(const edge_search *search, const float *start, const float *end) {
    double places[2];
    for (int i = 0; i < 2; i++) {
        sl_vec3 offset = sl_sub(sl_vec3_load(i == 0 ? start : end), search->from);
        places[i] = sl_dot(offset, search->along);
        if (sl_length(sl_cross(offset, search->along)) > search->tolerance) {
            return false;
        }
    }
    double low = sl_min(places[0], places[1]);
    double high = sl_max(places[0], places[1]);
    return sl_min(high, search->length) - sl_max(low, 0) >
           sl_max(sl_min(high - low, search->length) / 2, 2 * search->tolerance);
}

static bool has_no_joint(void *data, const sl_candidate *candidate) {
    const edge_search *search = data;
    const float(*corners)[3] = candidate->triangle->vertices;
    return candidate->face.placed == search->placed || !sl_flags_are_opaque(candidate->flags) ||
           !(runs_along(search, corners[0], corners[1]) ||
             runs_along(search, corners[1], corners[2]) ||
             runs_along(search, corners[2], corners[0]));
}

static bool is_joint(const sl_context *context, const sl_placed_mesh *placed, size_t edge) {
    sl_triangle triangle = sl_place_triangle(placed, (int32_t)(edge / 3));
    sl_vec3 from = sl_vec3_load(triangle.vertices[edge % 3]);
    sl_vec3 run = sl_sub(sl_vec3_load(triangle.vertices[(edge + 1) % 3]), from);
    edge_search search = {placed, from, sl_normalize(run), sl_length(run),
                          sl_max(context->world->description.tolerance,
                                 sl_rounding_slack(sl_box_size(&placed->bounds)))};
    sl_filter filter = {.flags = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_OPAQUE, .layers = UINT32_MAX};
    sl_box middle = sl_box_around(sl_add(from, sl_scale(run, 0.5)));
    return !sl_overlap_static(context, &filter, sl_box_padded(middle, search.tolerance),
                              has_no_joint, &search);
}

/* NULL unless the fixed mesh is shared and opaque. */
static mesh_survey *survey_of(const sl_world_data *world, mesh_survey *surveys, size_t fixed) {
    const sl_placed_mesh *placed = &world->fixed.meshes[fixed];
    return placed->mesh->trees->nodes && sl_flags_are_opaque(placed->flags)
               ? &surveys[placed->mesh - world->shared_meshes]
               : NULL;
}

/* Tries about `tries` edges of each mesh, spread over its placements. */
static void find_joints(const sl_context *context, mesh_survey *surveys, size_t tries) {
    const sl_world_data *world = context->world;
    uint64_t random = 0;
    for (size_t i = 0; i < world->fixed.count; i++) {
        mesh_survey *survey = survey_of(world, surveys, i);
        if (!survey) {
            continue;
        }
        const sl_placed_mesh *placed = &world->fixed.meshes[i];
        size_t edge_count = 3 * placed->mesh->triangle_count;
        size_t done = survey->triangle_count / placed->mesh->triangle_count;
        survey->triangle_count += placed->mesh->triangle_count;
        size_t share =
            (done + 1) * tries / survey->placement_count - done * tries / survey->placement_count;
        for (size_t next = 0; next < share && next < edge_count; next++) {
            random += SL_GOLDEN_RATIO;
            size_t edge = share >= edge_count ? next : (size_t)((random >> 32) * edge_count >> 32);
            survey->joint_count += is_joint(context, placed, edge);
        }
    }
}

static int by_triangle_count(const void *left, const void *right) {
    const mesh_survey *a = left;
    const mesh_survey *b = right;
    return a->triangle_count != b->triangle_count ? (a->triangle_count < b->triangle_count ? -1 : 1)
                                                  : (a->index > b->index) - (a->index < b->index);
}

/* Where not all fit, the meshes with the fewest placed triangles go first. */
static void choose_meshes(const sl_context *context, mesh_survey *surveys, bool *is_welded) {
    const sl_world_data *world = context->world;
    size_t count = world->shared_mesh_count;
    for (size_t i = 0; i < world->fixed.count; i++) {
        mesh_survey *survey = survey_of(world, surveys, i);
        if (survey) {
            survey->index = (size_t)(survey - surveys);
            survey->placement_count++;
        }
    }
    size_t tries = LEAST_TRIED_EDGES + TRIED_EDGES / (count + 1);
    find_joints(context, surveys, tries);
    qsort(surveys, count, sizeof *surveys, by_triangle_count);
    for (size_t i = 0, total = 0; i < count; i++) {
        size_t tried =
            tries < 3 * surveys[i].triangle_count ? tries : 3 * surveys[i].triangle_count;
        if (surveys[i].joint_count * EDGES_PER_JOINT > tried) {
            total += surveys[i].triangle_count;
            is_welded[surveys[i].index] = total <= MAX_WELDED_TRIANGLES;
        }
    }
}

bool sl_choose_welded(const sl_context *context, sl_welded *welded) {
    const sl_world_data *world = context->world;
    sl_pool temporary = {0};
    mesh_survey *surveys = sl_pool_allocate(&temporary, world->shared_mesh_count, sizeof *surveys);
    bool *is_welded = sl_pool_allocate(&temporary, world->shared_mesh_count, sizeof *is_welded);
    bool allocated = surveys && is_welded;
    if (allocated) {
        /* The world keeps the choice, so it must not depend on the instance that asked first. */
        static const sl_state unchanged;
        choose_meshes(&(sl_context){world, &unchanged, context->scratch}, surveys, is_welded);
    }
    welded->triangle_count = 0;
    size_t first = world->mesh.triangle_count + world->door_mesh.triangle_count;
    for (size_t i = 0; allocated && i < world->fixed.count; i++) {
        const mesh_survey *survey = survey_of(world, surveys, i);
        welded->firsts[i] = SL_NONE;
        if (survey && is_welded[survey - surveys]) {
            welded->firsts[i] = (int32_t)(first + welded->triangle_count);
            welded->triangle_count += world->fixed.meshes[i].mesh->triangle_count;
        }
    }
    sl_pool_free(&temporary);
    return allocated;
}
