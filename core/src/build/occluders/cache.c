#include "build/occluders/cache.h"
#include "world/occluder_cache.h"

#include "accel/leaf.h"
#include "build/occluders/trials.h"

enum {
    MAX_LEAVES = SL_MAX_ZONES * (SL_MAX_ZONES + 1) / 2,
    /* Each share of the pairs is tried apart, so that threads change nothing. A small level has
     * one. */
    SHARES = 8,
    LEAST_SHARED_TRIANGLES = 1 << 12,
};

typedef struct cache_builder {
    sl_world_data *world;
    sl_occluder_cache cache;
    sl_point_run members[SL_MAX_ZONES];
    size_t share_count;
    sl_trial_outcome kept[MAX_LEAVES]; /* At first, of every pair. */
    size_t kept_count;
} cache_builder;

static bool try_share(void *context, size_t share, size_t end) {
    (void)end;
    cache_builder *builder = context;
    sl_pool pool = {0};
    sl_trials *trials = sl_trials_create(&pool, builder->world);
    uint64_t steps = 0;
    for (size_t a = 0, pair = 0; trials && a < builder->cache.zones.count; a++) {
        for (size_t b = 0; b <= a; b++, pair++) {
            if (pair % builder->share_count == share &&
                steps <= SL_MAX_TRIAL_STEPS / builder->share_count) {
                builder->kept[pair] =
                    sl_trials_run(trials, builder->members[a], builder->members[b]);
                steps = builder->kept[pair].steps;
            }
        }
    }
    bool tried = trials != NULL;
    sl_pool_free(&pool);
    return tried;
}

static void keep_worthwhile(cache_builder *builder) {
    sl_occluder_cache *cache = &builder->cache;
    for (size_t a = 0, pair = 0; a < cache->zones.count; a++) {
        for (size_t b = 0; b <= a; b++, pair++) {
            if (builder->kept[pair].stopped * SL_OCCLUDERS_WORTHWHILE >= SL_TRIAL_LINES) {
                builder->kept[builder->kept_count++] = builder->kept[pair];
                cache->between[a][b] = cache->between[b][a] = (uint16_t)builder->kept_count;
            }
        }
    }
}

static sl_bounds bounds_of_kept(const cache_builder *builder) {
    sl_box all = sl_box_empty();
    for (size_t i = 0; i < builder->kept_count; i++) {
        for (size_t j = 0; j < builder->kept[i].count; j++) {
            sl_box box =
                sl_triangle_box(&builder->world->mesh.triangles[builder->kept[i].triangles[j]]);
            sl_box_add_box(&all, &box);
        }
    }
    return (sl_bounds){{all.min[0], all.min[1], all.min[2]}, {all.max[0], all.max[1], all.max[2]}};
}

static bool keep_leaves(cache_builder *builder, const uint32_t *layers) {
    sl_world_data *world = builder->world;
    sl_triangle_leaf *leaves = sl_pool_allocate(&world->pool, builder->kept_count, sizeof *leaves);
    sl_leaf_planes *planes = sl_pool_allocate(&world->pool, builder->kept_count, sizeof *planes);
    if (!leaves || !planes) {
        return false;
    }
    sl_bounds bounds = bounds_of_kept(builder);
    for (size_t i = 0; i < builder->kept_count; i++) {
        sl_fragment fragments[SL_BVH_WIDTH];
        for (size_t j = 0; j < builder->kept[i].count; j++) {
            uint32_t triangle = builder->kept[i].triangles[j];
            fragments[j] =
                sl_fragment_of(sl_triangle_box(&world->mesh.triangles[triangle]), triangle);
        }
        sl_leaf_fill(&leaves[i], &planes[i], (sl_run){fragments, builder->kept[i].count, bounds},
                     world->mesh.triangles, layers);
    }
    builder->cache.leaves = leaves;
    builder->cache.planes = planes;
    world->occluders = sl_pool_copy(&world->pool, &builder->cache, 1, sizeof builder->cache);
    return world->occluders;
}

bool sl_occluder_cache_build(sl_world_data *world, sl_team *team, const uint32_t *layers,
                             sl_point_run eyes, sl_pool *temporary) {
    size_t triangle_count = world->mesh.triangle_count;
    cache_builder *builder = sl_pool_allocate(temporary, 1, sizeof *builder);
    if (!builder) {
        return false;
    }
    builder->world = world;
    /* The pairs of zones, and so the time and memory, stay in proportion to the triangles. */
    size_t zone_count = (size_t)sl_min(SL_MAX_ZONES, sqrt((double)triangle_count) / 2);
    sl_zones_divide(&builder->cache.zones, eyes, zone_count, builder->members);
    builder->share_count = triangle_count < LEAST_SHARED_TRIANGLES ? 1 : SHARES;
    if (!sl_parallel_for(team, builder->share_count, 1, try_share, builder)) {
        return false;
    }
    keep_worthwhile(builder);
    return builder->kept_count == 0 || keep_leaves(builder, layers);
}
