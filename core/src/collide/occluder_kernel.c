/* Tries each line against the cached occluders between the zones of its ends. */
#include "collide/ray_tests.h"

enum {
    GROUP = 128,
    /* After a group for which the cache did not pay, this many lines go without it. */
    SKIPPED_LINES = 15 * GROUP,
};

typedef struct line_group {
    size_t first, count;
    float origins[3][GROUP]; /* From the leaves' anchor. */
    float directions[3][GROUP];
    float weight_margins[GROUP], margin_ratios[GROUP];
    int32_t origin_cells[GROUP], target_cells[GROUP];
    uint32_t usable[GROUP]; /* Every bit, or none. */
    uint32_t leaves[GROUP];
    uint32_t tried[GROUP];
} line_group;

WIDE_INLINE void take_lines(line_group *restrict group, const sl_occluder_cache *restrict cache,
                            const sl_tree_cast *cast, size_t origin_step) {
    const float *restrict origins = cast->segments.origins + origin_step * group->first;
    const float *restrict targets = cast->segments.targets + 3 * group->first;
    const sl_leaf_planes *restrict any = cache->planes;
    for (size_t i = 0; i < group->count; i++) {
        const float *from = &origins[origin_step * i];
        const float *to = &targets[3 * i];
        float origin[3];
        float direction[3];
        for (int axis = 0; axis < 3; axis++) {
            group->origins[axis][i] = origin[axis] = from[axis] - any->anchor[axis];
            group->directions[axis][i] = direction[axis] = to[axis] - from[axis];
        }
        float length = RAY_LENGTH(sl_point_size(from), sl_point_size(direction));
        sl_ray_extent extent = {length, length, RAY_ROUNDING_SHARE(sl_point_size(from), length)};
        leaf_margins margins = margins_of(extent, any);
        group->weight_margins[i] = margins.weight;
        group->margin_ratios[i] = margins.ratio;
        group->origin_cells[i] = sl_zones_cell_at(&cache->zones, from);
        group->target_cells[i] = sl_zones_cell_at(&cache->zones, to);
        /* The margins hold only for a line that starts near enough to touch the leaf. */
        bool near = sl_point_size(origin) <= extent.length + any->radius;
        bool from_valid = sl_point_is_valid(from);
        bool to_valid = sl_point_is_valid(to);
        group->usable[i] = -(uint32_t)(from_valid & to_valid & near);
    }
}

/* Returns how many lines have a leaf to try. */
WIDE_INLINE size_t find_leaves(line_group *restrict group, const sl_occluder_cache *cache) {
    const uint8_t *zones = cache->zones.of_cells;
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        uint32_t leaf =
            cache->between[zones[group->origin_cells[i]]][zones[group->target_cells[i]]] &
            group->usable[i];
        group->leaves[i] = leaf - 1;
        group->tried[count] = (uint32_t)i;
        count += leaf != 0;
    }
    return count;
}

WIDE_INLINE wide3 splat_line(const float rows[3][GROUP], size_t line) {
    return (wide3){wide_splat(rows[0][line]), wide_splat(rows[1][line]), wide_splat(rows[2][line])};
}

/* Returns how many lines were stopped. */
WIDE_INLINE size_t try_leaves(const line_group *group, size_t count, const sl_occluder_cache *cache,
                              const sl_tree_cast *cast, uint8_t *restrict statuses,
                              bool selective) {
    size_t stopped = 0;
    for (size_t j = 0; j < count; j++) {
        size_t i = group->tried[j];
        leaf_ray ray = {splat_line(group->origins, i),
                        splat_line(group->directions, i),
                        {group->weight_margins[i], group->margin_ratios[i], 1},
                        1,
                        &cache->planes[group->leaves[i]]};
        const sl_triangle_leaf *leaf = &cache->leaves[group->leaves[i]];
        sl_verdicts found = planes_crossed(&ray, 1);
        uint32_t certain = (selective ? on_layers(found, leaf, cast->layers) : found).certain;
        bool blocked = certain != 0;
        if (selective && cast->accepts && blocked) {
            blocked = cast_accepts(cast, group->first + i, leaf->triangles[__builtin_ctz(certain)]);
        }
        statuses[group->first + i] = blocked;
        stopped += blocked;
    }
    return stopped;
}

void WIDE_NAME(sl_cast_occluders)(const sl_occluder_cache *cache, const sl_tree_cast *cast,
                                  uint8_t *statuses) {
    bool selective = cast->accepts || (cast->tree->layers & ~cast->layers);
    line_group group;
    for (group.first = 0; group.first < cast->segments.count; group.first += GROUP) {
        group.count =
            cast->segments.count - group.first < GROUP ? cast->segments.count - group.first : GROUP;
        /* A constant step lets the compiler use vectors. */
        if (cast->segments.origin_step == 0) {
            take_lines(&group, cache, cast, 0);
        } else {
            take_lines(&group, cache, cast, 3);
        }
        size_t tried = find_leaves(&group, cache);
        size_t stopped = selective ? try_leaves(&group, tried, cache, cast, statuses, true)
                                   : try_leaves(&group, tried, cache, cast, statuses, false);
        if (!sl_work_add(cast->work, tried)) {
            return;
        }
        group.first += stopped * SL_OCCLUDERS_WORTHWHILE < tried ? SKIPPED_LINES : 0;
    }
}
