#include "collide/segment.h"

#include "math/crossing.h"
#include "math/exact.h"
#include "world/occluder_cache.h"

static bool ignores_object(const sl_sighting *run, size_t line, int32_t object) {
    const int32_t *origins = run->at_origins.objects;
    const int32_t *targets = run->at_targets.objects;
    return sl_sparse_set_has(&run->scratch->objects, (uint32_t)object) ||
           (origins && origins[run->lines.origin_step ? line : 0] == object) ||
           (targets && targets[line] == object);
}

static bool triangle_counts(const void *context, size_t line, uint32_t triangle) {
    const sl_sighting *run = context;
    int32_t object = run->world->triangle_objects[triangle];
    return !sl_object_has_left(run->world, object) && !ignores_object(run, line, object);
}

/* A triangle that is no ground may still be where ground is, as a floor under its walkmesh. */
static bool rests_on_ground(const sl_sighting *run, uint32_t flags, const float end[3]) {
    return (flags & SL_OBJECT_GROUND) || sl_is_on_ground(run->world, run->scratch, end);
}

static bool is_on_ground(const void *context, uint32_t triangle, const float end[3]) {
    const sl_sighting *run = context;
    const sl_world *world = run->world;
    return rests_on_ground(run, world->description.objects[world->triangle_objects[triangle]].flags,
                           end);
}

static sl_lines against_world(const sl_sighting *run) {
    sl_lines lines = run->lines;
    lines.is_on_ground = is_on_ground;
    lines.context = run;
    if (run->scratch->objects.members.count > 0 || run->at_origins.objects ||
        run->at_targets.objects || sl_any_object_has_left(run->world)) {
        lines.counts = triangle_counts;
    }
    return lines;
}

/* A mask such as `~glass` leaves layers out. It does not ask for all that it happens to keep. */
static uint32_t named_layers(const sl_lines *lines) {
    return __builtin_popcount(lines->layers) <= SL_LAYER_COUNT / 2 ? lines->layers : 0;
}

static bool door_counts(const void *context, size_t line, uint32_t triangle) {
    const sl_sighting *run = context;
    (void)line;
    return sl_sparse_set_has(&run->scratch->shut,
                             (uint32_t)run->world->doors.triangle_portals[triangle]);
}

/* A shut door blocks every layer. */
static sl_lines against_doors(const sl_sighting *run) {
    sl_lines lines = run->lines;
    lines.layers = UINT32_MAX;
    lines.counts = door_counts;
    lines.context = run;
    return lines;
}

typedef struct mover_search {
    const sl_sighting *run;
    size_t line;
    const float *from, *to;
    bool nearest;
    sl_crossing crossing;
    sl_facet best; /* Its mover is NULL until one is hit. */
} mover_search;

static bool ignores_mover(void *context, const sl_mover *mover) {
    const mover_search *search = context;
    const sl_sighting *run = search->run;
    if (mover->object != SL_MOVER) {
        return ignores_object(run, search->line, mover->object);
    }
    const uint64_t *origins = run->at_origins.movers;
    const uint64_t *targets = run->at_targets.movers;
    return (origins && origins[run->lines.origin_step ? search->line : 0] == mover->id) ||
           (targets && targets[search->line] == mover->id) ||
           sl_ids_hold(run->ignored_movers, run->ignored_mover_count, mover->id);
}

static bool try_facet(void *context, const sl_facet *given) {
    mover_search *search = context;
    sl_axis up = search->run->world->description.up;
    uint32_t flags = given->mover->state.flags;
    sl_facet facet = *given;
    if (flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&facet.triangle, up);
    }
    sl_crossing crossing = sl_line_crosses(&facet.triangle, up, search->from, search->to);
    bool nearer = crossing.fraction < search->crossing.fraction ||
                  (crossing.fraction == search->crossing.fraction && search->best.mover &&
                   sl_facet_precedes(&facet, &search->best));
    if (nearer &&
        (!crossing.resting_end || rests_on_ground(search->run, flags, crossing.resting_end))) {
        search->crossing = crossing;
        search->best = facet;
    }
    return search->nearest || !search->best.mover;
}

/* Finds a hit before the fraction. */
static mover_search search_movers(const sl_sighting *run, size_t line, bool nearest,
                                  float fraction) {
    const float *from = &run->lines.origins[run->lines.origin_step * line];
    const float *to = &run->lines.targets[3 * line];
    mover_search search = {run, line, from, to, nearest, {fraction, NULL}, {.mover = NULL}};
    uint32_t by_layer = named_layers(&run->lines) ? SL_OBJECT_BLOCKS_SIGHT_BY_LAYER : 0;
    sl_probe probe = {sl_box_around(sl_vec3_load(from)),
                      from,
                      to,
                      SL_OBJECT_BLOCKS_SIGHT | by_layer,
                      run->lines.layers,
                      try_facet,
                      ignores_mover,
                      &search};
    sl_box_add_point(&probe.box, to);
    sl_probe_movers(run->world, &probe);
    return search;
}

void sl_find_blocked(const sl_sighting *run, uint8_t *statuses) {
    sl_scratch *scratch = run->scratch;
    sl_lines lines = against_world(run);
    memset(statuses, SL_SIGHT_CLEAR, lines.count);
    if (run->world->screens) {
        scratch->wave.steps += SL_KERNEL(scratch, sl_screen)(run->world->screens, &lines, statuses);
    }
    scratch->kernels->block(&run->world->sight, &lines, &scratch->wave, statuses);
    if (run->world->sight_by_layer.layers & named_layers(&lines)) {
        scratch->kernels->block(&run->world->sight_by_layer, &lines, &scratch->wave, statuses);
    }
    if (scratch->shut.members.count > 0) {
        lines = against_doors(run);
        scratch->kernels->block(&run->world->doors.tree, &lines, &scratch->wave, statuses);
    }
    for (size_t i = 0; sl_has_solid_movers(run->world) && i < lines.count; i++) {
        if (statuses[i] == SL_SIGHT_CLEAR && search_movers(run, i, false, INFINITY).best.mover) {
            statuses[i] = SL_SIGHT_BLOCKED;
        }
    }
}

static bool hit_movers(const sl_sighting *run, const sl_hit_columns *best, size_t line) {
    mover_search found = search_movers(run, line, true, best->fractions[line]);
    if (!found.best.mover) {
        return true;
    }
    best->statuses[line] = SL_SIGHT_BLOCKED;
    best->fractions[line] = found.crossing.fraction;
    sl_vec3_store(&best->normals[3 * line],
                  sl_crossing_normal(found.crossing, &found.best.triangle, found.from, found.to));
    best->triangles[line] =
        (int32_t)(run->world->description.triangle_count + run->scratch->facets.count);
    return SL_PUSH(run->scratch->facets, found.best);
}

bool sl_find_hits(const sl_sighting *run, const sl_hit_columns *best, int32_t *doors) {
    sl_scratch *scratch = run->scratch;
    sl_lines lines = against_world(run);
    memset(best->statuses, SL_SIGHT_CLEAR, lines.count);
    memset(best->normals, 0, 3 * lines.count * sizeof *best->normals);
    for (size_t i = 0; i < lines.count; i++) {
        best->fractions[i] = INFINITY;
        best->triangles[i] = doors[i] = SL_NONE;
    }
    scratch->kernels->hit(&run->world->sight, &lines, &scratch->wave, best);
    if (run->world->sight_by_layer.layers & named_layers(&lines)) {
        scratch->kernels->hit(&run->world->sight_by_layer, &lines, &scratch->wave, best);
    }
    scratch->facets.count = 0;
    for (size_t i = 0; sl_has_solid_movers(run->world) && i < lines.count; i++) {
        if (best->statuses[i] != SL_SIGHT_INVALID && !hit_movers(run, best, i)) {
            return false;
        }
    }
    if (scratch->shut.members.count > 0) {
        lines = against_doors(run);
        scratch->kernels->hit(
            &run->world->doors.tree, &lines, &scratch->wave,
            &(sl_hit_columns){best->statuses, best->fractions, best->normals, doors});
    }
    return true;
}
