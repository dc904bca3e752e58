#include "collide/floor.h"

#include "base/scratch.h"
#include "fail.h"

bool sl_ground_rules_allow(const sl_world *world, const sl_ground_rules *rules,
                           const sl_triangle *triangle, int32_t surface) {
    return (!rules->surfaces ||
            (surface != SL_NONE && sl_sparse_set_has(rules->surfaces, (uint32_t)surface))) &&
           (rules->min_up <= 0 || sl_triangle_upness(triangle, world->description.up) >=
                                      rules->min_up * sl_length(sl_triangle_normal(triangle)));
}

bool sl_ground_allows(const sl_world *world, const sl_ground_rules *rules, uint32_t triangle) {
    int32_t object = world->triangle_objects[triangle];
    return (world->description.objects[object].layers & rules->layers) &&
           !sl_object_has_left(world, object) &&
           sl_ground_rules_allow(world, rules, &world->triangles[triangle],
                                 world->triangle_surfaces[triangle]);
}

static sl_status choose_surfaces(const sl_world *world, const sl_ground_query *query,
                                 sl_sparse_set *surfaces, sl_error *error) {
    size_t total = world->description.surface_count;
    if (!sl_sparse_set_reset(surfaces, total)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < query->surface_count; i++) {
        if (query->surfaces[i] < 0 || query->surfaces[i] >= (int32_t)total) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no surface %d; the world has %zu",
                           query->surfaces[i], total);
        }
        sl_sparse_set_add(surfaces, (uint32_t)query->surfaces[i]);
    }
    return SL_OK;
}

sl_status sl_ground_rules_from(sl_ground_rules *rules, const sl_world *world, sl_scratch *scratch,
                               const sl_ground_query *query, sl_error *error) {
    if ((unsigned)query->pick > SL_PICK_ALL) {
        return SL_FAIL(error, SL_UNSUPPORTED, "pick %d is unknown", (int)query->pick);
    }
    double default_above = query->pick == SL_PICK_HIGHEST ? 0 : INFINITY;
    double slope = query->max_slope_degrees.set ? query->max_slope_degrees.value : 90;
    *rules = (sl_ground_rules){
        .pick = query->pick,
        .above = query->above.set ? query->above.value : default_above,
        .below = query->below.set ? query->below.value : INFINITY,
        .tolerance = query->above.set ? 0 : world->description.tolerance,
        .selective = slope < 90 || query->layers.set || query->surface_count > 0 ||
                     sl_any_object_has_left(world),
        .layers = query->layers.set ? query->layers.value : UINT32_MAX,
        .surfaces = query->surface_count > 0 ? &scratch->surfaces : NULL,
    };
    if (!(rules->above >= 0 && rules->below >= 0)) {
        return SL_FAIL(error, SL_INVALID, "above is %g and below is %g; each must be at least 0",
                       rules->above, rules->below);
    }
    if (!(slope >= 0 && slope <= 90)) {
        return SL_FAIL(error, SL_INVALID, "the slope limit is %g; it must be from 0 to 90 degrees",
                       slope);
    }
    /* The allowance lets a slope of exactly the limit through. */
    rules->min_up = slope < 90 ? cos(slope * SL_RADIANS_PER_DEGREE) - 0x1p-40 : 0;
    return rules->surfaces ? choose_surfaces(world, query, &scratch->surfaces, error) : SL_OK;
}
