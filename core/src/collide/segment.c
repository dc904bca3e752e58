#include "collide/segment.h"

#include "collide/floor.h"
#include "collide/height_cast.h"
#include "collide/ray_cast.h"
#include "collide/tree_cast.h"
#include "math/crossing.h"

static const sl_workspace_type wave_type = {sizeof(sl_wave), NULL};

/* One tree of a flattened mesh. */
typedef struct pass {
    const sl_context *context;
    const sl_filter *filter;
    sl_tree_cast cast;
} pass;

enum {
    MAX_PASSES = SL_MESH_TREES + 1
};

/* A triangle that is no ground may still be where ground is, as a floor under its walkmesh. */
static bool rests_on_ground(const sl_context *context, uint32_t flags, const float end[3]) {
    sl_ground_rules here = {.layers = UINT32_MAX};
    return (flags & SL_OBJECT_GROUND) ||
           sl_find_floor(context, &here, end).face.triangle != SL_NONE;
}

static bool is_on_ground(const void *data, uint32_t triangle, const float end[3]) {
    const sl_context *context = ((const pass *)data)->context;
    const sl_world_data *world = context->world;
    return rests_on_ground(context, world->description.objects[world->mesh.owners[triangle]].flags,
                           end);
}

static bool accepts(const void *data, size_t item, uint32_t triangle) {
    const pass *run = data;
    return sl_filter_face(run->context, run->filter, item,
                          (sl_face){run->cast.placed, (int32_t)triangle}) != 0;
}

/* Lists the trees that may hold something for the filter. The first is always the sight tree, even
 * if it is empty, since its pass finds the invalid segments. */
static size_t list_passes(const sl_context *context, const sl_filter *filter, sl_segments segments,
                          pass passes[MAX_PASSES]) {
    const sl_world_data *world = context->world;
    size_t count = 1;
    passes[0] = (pass){context,
                       filter,
                       {segments, &world->placed_static, &world->mesh.trees[SL_SIGHT_TREE],
                        filter->layers, accepts, is_on_ground, passes, &context->scratch->work}};
    if (sl_filter_needs_tree(context, filter, &world->placed_static, SL_OTHER_TREE)) {
        passes[count] = passes[0];
        passes[count].cast.tree = &world->mesh.trees[SL_OTHER_TREE];
        passes[count].cast.data = &passes[count];
        count++;
    }
    if (filter->shut_doors) {
        passes[count] = passes[0];
        passes[count].cast = (sl_tree_cast){
            segments, &world->placed_doors, world->door_mesh.trees, UINT32_MAX, accepts,
            NULL,     &passes[count],       &context->scratch->work};
        count++;
    }
    if ((filter->flags & SL_OBJECT_BLOCKS_SIGHT) &&
        !sl_filter_skips_objects(filter, context->state)) {
        passes[0].cast.accepts = NULL;
    }
    return count;
}

typedef struct placed_hit {
    sl_ray_cast *cast;
    sl_face face; /* The best so far, which may be of a flattened mesh. */
    sl_vec3 normal;
    bool nearest;
    bool found;
} placed_hit;

static bool try_candidate(void *data, const sl_candidate *candidate) {
    placed_hit *hit = data;
    sl_ray_cast *cast = hit->cast;
    sl_crossing crossing =
        sl_line_crosses(candidate->triangle, candidate->face.placed->up, cast->from, cast->to);
    bool nearer = crossing.fraction < cast->fraction ||
                  (crossing.fraction == cast->fraction && hit->face.placed &&
                   sl_face_precedes(candidate->face, hit->face));
    if (!nearer || (crossing.resting_end &&
                    !rests_on_ground(cast->context, candidate->flags, crossing.resting_end))) {
        return true;
    }
    hit->found = true;
    if (hit->nearest) {
        cast->fraction = crossing.fraction;
        hit->face = candidate->face;
        hit->normal = sl_crossing_normal(crossing, candidate->triangle, cast->from, cast->to);
    }
    return hit->nearest;
}

static void keep_hit(const placed_hit *hit, const sl_hit_columns *best) {
    size_t line = hit->cast->item;
    best->statuses[line] = SL_SIGHT_BLOCKED;
    if (best->fractions) {
        best->fractions[line] = hit->cast->fraction;
        sl_vec3_store(&best->normals[3 * line], hit->normal);
        sl_face_column_set(best->faces, line, hit->face);
    }
}

/* For any hit, `best` has only its statuses. */
static void hit_meshes(const pass *run, sl_placed_tree meshes, const sl_hit_columns *best) {
    const sl_context *context = run->context;
    const sl_segments *segments = &run->cast.segments;
    bool nearest = best->fractions != NULL;
    sl_ray_cast casts[SL_RAY_BATCH];
    placed_hit hits[SL_RAY_BATCH];
    for (size_t line = 0;
         meshes.nodes && line < segments->count && !sl_work_is_stopped(&context->scratch->work);) {
        size_t count = 0;
        for (; count < SL_RAY_BATCH && line < segments->count; line++) {
            casts[count] = (sl_ray_cast){context,
                                         run->filter,
                                         line,
                                         &segments->origins[segments->origin_step * line],
                                         &segments->targets[3 * line],
                                         nearest ? best->fractions[line] : INFINITY,
                                         try_candidate,
                                         &hits[count]};
            hits[count] = (placed_hit){&casts[count],
                                       nearest ? sl_face_column_get(best->faces, line) : SL_NO_FACE,
                                       .nearest = nearest};
            count += best->statuses[line] <= (nearest ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
        }
        sl_cast_rays(context, casts, count, meshes);
        for (size_t i = 0; i < count; i++) {
            if (hits[i].found) {
                keep_hit(&hits[i], best);
            }
        }
    }
}

typedef struct terrain_hits {
    const pass *run;
    const sl_hit_columns *best;
    size_t line;
} terrain_hits;

static bool try_terrain(void *data, const sl_candidate *candidate) {
    const terrain_hits *hits = data;
    const sl_segments *segments = &hits->run->cast.segments;
    size_t line = hits->line;
    bool nearest = hits->best->fractions != NULL;
    sl_ray_cast cast = {hits->run->context, .item = line,
                        .from = &segments->origins[segments->origin_step * line],
                        .to = &segments->targets[3 * line],
                        .fraction = nearest ? hits->best->fractions[line] : INFINITY};
    placed_hit hit = {&cast, nearest ? sl_face_column_get(hits->best->faces, line) : SL_NO_FACE,
                      .nearest = nearest};
    bool going = try_candidate(&hit, candidate);
    if (hit.found) {
        keep_hit(&hit, hits->best);
    }
    return going;
}

/* False when memory ran out. */
static bool hit_terrain(const pass *run, const sl_hit_columns *best) {
    static const sl_workspace_type type = {SL_HEIGHT_WAVE_LINES * sizeof(sl_height_line), NULL};
    sl_scratch *scratch = run->context->scratch;
    sl_height_line *lines = sl_scratch_workspace(scratch, &type);
    terrain_hits hits = {run, best, 0};
    sl_terrain_cast cast = {run->context,    run->filter, run->cast.segments, best->statuses,
                            best->fractions, &hits.line,  try_terrain,        &hits};
    if (lines) {
        SL_KERNEL(scratch->path, sl_cast_terrain)(&cast, lines);
    }
    return lines;
}

/* False when memory ran out. */
static bool hit_placed_meshes(const pass *run, const sl_hit_columns *best) {
    const sl_context *context = run->context;
    if (context->world->terrain.tree && !hit_terrain(run, best)) {
        return false;
    }
    if (sl_filter_needs_fixed(context, run->filter)) {
        hit_meshes(run, sl_fixed_tree(context->world), best);
    }
    if (sl_has_colliding_movers(context->state)) {
        hit_meshes(run, sl_mover_tree(context->state, &context->state->movers.tree), best);
    }
    return true;
}

bool sl_cast_any(const sl_context *context, const sl_filter *filter, sl_segments segments,
                 uint8_t *statuses) {
    sl_scratch *scratch = context->scratch;
    sl_wave *wave = sl_scratch_workspace(scratch, &wave_type);
    if (!wave) {
        return false;
    }
    pass passes[MAX_PASSES];
    size_t pass_count = list_passes(context, filter, segments, passes);
    memset(statuses, SL_SIGHT_CLEAR, segments.count);
    if (context->world->occluders && (filter->flags & SL_OBJECT_BLOCKS_SIGHT)) {
        SL_KERNEL(scratch->path, sl_cast_occluders)
        (context->world->occluders, &passes->cast, statuses);
    }
    for (size_t i = 0; i < pass_count; i++) {
        SL_KERNEL(scratch->path, sl_any_hit)(&passes[i].cast, wave, statuses);
    }
    return hit_placed_meshes(passes, &(sl_hit_columns){.statuses = statuses});
}

bool sl_cast_nearest(const sl_context *context, const sl_filter *filter, sl_segments segments,
                     const sl_hit_columns *hits) {
    sl_wave *wave = sl_scratch_workspace(context->scratch, &wave_type);
    if (!wave) {
        return false;
    }
    memset(hits->statuses, SL_SIGHT_CLEAR, segments.count);
    memset(hits->normals, 0, 3 * segments.count * sizeof *hits->normals);
    for (size_t i = 0; i < segments.count; i++) {
        hits->fractions[i] = INFINITY;
        sl_face_column_set(hits->faces, i, SL_NO_FACE);
    }
    pass passes[MAX_PASSES];
    for (size_t i = 0, count = list_passes(context, filter, segments, passes); i < count; i++) {
        SL_KERNEL(context->scratch->path, sl_nearest_hit)(&passes[i].cast, wave, hits);
    }
    return hit_placed_meshes(passes, hits);
}

sl_segment_hit sl_cast_segment(const sl_context *context, const sl_filter *filter,
                               const float from[3], const float to[3]) {
    sl_segment_hit hit = {SL_NO_FACE, INFINITY};
    sl_hit_columns columns = {
        &(uint8_t){0}, &hit.fraction, (float[3]){0}, {&hit.face.placed, &hit.face.triangle}};
    context->scratch->columns.out_of_memory |=
        !sl_cast_nearest(context, filter, (sl_segments){from, 0, to, 1}, &columns);
    return hit;
}
