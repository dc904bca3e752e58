/* Moving objects as ground. */
#include "base/scratch.h"
#include "collide/floor.h"

#include <stdlib.h>

typedef struct floor_search {
    const sl_world *world;
    sl_scratch *scratch;
    const sl_ground_rules *rules;
    const float *point;
    sl_ground_range range;
    bool out_of_memory;
} floor_search;

static bool try_facet(void *context, const sl_facet *given) {
    floor_search *search = context;
    const sl_world *world = search->world;
    sl_facet facet = *given;
    if (facet.mover->state.flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&facet.triangle, world->description.up);
    }
    if (sl_triangle_upness(&facet.triangle, world->description.up) > 0 &&
        sl_ground_range_holds(
            &search->range, sl_floor_height(&facet.triangle, world->ground.axes, search->point)) &&
        sl_ground_rules_allow(world, search->rules, &facet.triangle,
                              sl_facet_surface(world, &facet))) {
        search->out_of_memory = !SL_PUSH(search->scratch->facets, facet);
    }
    return !search->out_of_memory;
}

static int in_order(const void *a, const void *b) {
    return sl_facet_precedes(b, a) - sl_facet_precedes(a, b);
}

/* Appends the candidates to scratch->facets, in the order that settles ties. */
static bool find_facets(floor_search *search) {
    int up = search->world->ground.axes.up;
    sl_probe probe = {.box = sl_box_around(sl_vec3_load(search->point)),
                      .flags = SL_OBJECT_GROUND,
                      .layers = search->rules->layers,
                      .visit = try_facet,
                      .context = search};
    probe.box.min[up] = (float)search->range.lowest;
    probe.box.max[up] = (float)search->range.highest;
    size_t first = search->scratch->facets.count;
    sl_probe_movers(search->world, &probe);
    if (search->scratch->facets.count > first + 1) {
        qsort(search->scratch->facets.items + first, search->scratch->facets.count - first,
              sizeof(sl_facet), in_order);
    }
    return !search->out_of_memory;
}

static sl_floor floor_on(const floor_search *search, size_t facet) {
    const sl_triangle *triangle = &search->scratch->facets.items[facet].triangle;
    return (sl_floor){sl_floor_height(triangle, search->world->ground.axes, search->point),
                      (int32_t)(search->world->description.triangle_count + facet)};
}

/* Keeps only the winner's facet. */
static void improve_pick(const floor_search *search, size_t first, sl_floor *best) {
    sl_scratch *scratch = search->scratch;
    size_t kept = first;
    for (size_t i = first; i < scratch->facets.count; i++) {
        sl_floor floor = floor_on(search, i);
        if (best->triangle == SL_NONE ||
            sl_floor_is_better(search->rules->pick, &search->range, floor, *best)) {
            scratch->facets.items[first] = scratch->facets.items[i];
            *best = floor_on(search, first);
            kept = first + 1;
        }
    }
    scratch->facets.count = kept;
}

sl_status sl_ground_add_movers(const sl_world *world, sl_scratch *scratch,
                               const sl_ground_rules *rules, const float point[3], sl_floor *best) {
    floor_search search = {
        world, scratch, rules, point, sl_ground_range_at(rules, point, world->ground.axes.up),
        false};
    size_t first = scratch->facets.count;
    if (!find_facets(&search)) {
        return SL_NO_MEMORY;
    }
    if (best) {
        improve_pick(&search, first, best);
        return SL_OK;
    }
    for (size_t i = first; i < scratch->facets.count; i++) {
        if (!SL_PUSH(scratch->floors, floor_on(&search, i))) {
            return SL_NO_MEMORY;
        }
    }
    return scratch->facets.count > SL_MAX_FLOORS ? SL_LIMIT : SL_OK;
}
