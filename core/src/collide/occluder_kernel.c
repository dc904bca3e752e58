/* Tries each line against the screen between the zones of its ends. */
#include "collide/ray_tests.h"
#include "world/occluder_cache.h"

enum {
    GROUP = 128,
    /* After a group for which screens did not pay, this many lines go without them. */
    RESTING_LINES = 15 * GROUP,
};

typedef struct line_group {
    size_t first, count;
    float origins[3][GROUP]; /* From the screens' anchor. */
    float directions[3][GROUP];
    float weight_margins[GROUP], margin_ratios[GROUP];
    int32_t origin_cells[GROUP], target_cells[GROUP];
    uint32_t usable[GROUP]; /* Every bit, or none. */
    uint32_t screens[GROUP];
    uint32_t tried[GROUP];
} line_group;

WIDE_INLINE void take_lines(line_group *restrict group, const sl_occluder_cache *restrict screens,
                            const sl_lines *lines, size_t origin_step) {
    const float *restrict origins = lines->origins + origin_step * group->first;
    const float *restrict targets = lines->targets + 3 * group->first;
    const sl_triangle_leaf *restrict any = screens->leaves;
    for (size_t i = 0; i < group->count; i++) {
        const float *from = &origins[origin_step * i];
        const float *to = &targets[3 * i];
        float origin[3];
        float direction[3];
        for (int axis = 0; axis < 3; axis++) {
            group->origins[axis][i] = origin[axis] = from[axis] - any->anchor[axis];
            group->directions[axis][i] = direction[axis] = to[axis] - from[axis];
        }
        sl_ray_extent extent = extent_of(sl_point_size(from), sl_point_size(direction));
        leaf_margins margins = margins_of(extent, any->radius);
        group->weight_margins[i] = margins.weight;
        group->margin_ratios[i] = margins.ratio;
        group->origin_cells[i] = sl_zones_cell_at(&screens->zones, from);
        group->target_cells[i] = sl_zones_cell_at(&screens->zones, to);
        /* The margins hold only for a line that starts near enough to touch the leaf. */
        bool near = sl_point_size(origin) <= extent.length + any->radius;
        bool from_valid = sl_point_is_valid(from);
        bool to_valid = sl_point_is_valid(to);
        group->usable[i] = -(uint32_t)(from_valid & to_valid & near);
    }
}

/* Returns how many lines have a screen. */
WIDE_INLINE size_t find_screens(line_group *restrict group, const sl_occluder_cache *screens) {
    const uint8_t *zones = screens->zones.of_cells;
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        uint32_t screen =
            screens->between[zones[group->origin_cells[i]]][zones[group->target_cells[i]]] &
            group->usable[i];
        group->screens[i] = screen - 1;
        group->tried[count] = (uint32_t)i;
        count += screen != 0;
    }
    return count;
}

/* Returns how many lines were stopped. */
WIDE_INLINE size_t try_screens(const line_group *group, size_t count,
                               const sl_occluder_cache *screens, const sl_lines *lines,
                               uint8_t *restrict statuses, bool selective) {
    size_t stopped = 0;
    for (size_t j = 0; j < count; j++) {
        size_t i = group->tried[j];
        const float direction[3] = {group->directions[0][i], group->directions[1][i],
                                    group->directions[2][i]};
        leaf_ray ray = {
            .origin = {group->origins[0][i], group->origins[1][i], group->origins[2][i]},
            .margins = {group->weight_margins[i], group->margin_ratios[i]},
            .leaf = &screens->leaves[group->screens[i]],
            .direction = direction};
        uint32_t certain = leaf_crossed(&ray, 1, lines->layers, selective).certain;
        bool blocked = certain != 0;
        if (selective && lines->counts && blocked) {
            blocked = triangle_counts(lines, group->first + i,
                                      ray.leaf->triangles[__builtin_ctz(certain)]);
        }
        statuses[group->first + i] = blocked;
        stopped += blocked;
    }
    return stopped;
}

size_t WIDE_NAME(sl_screen)(const sl_occluder_cache *screens, const sl_lines *lines,
                            uint8_t *statuses) {
    bool selective = lines->counts || (screens->layers & ~lines->layers);
    size_t total = 0;
    line_group group;
    for (group.first = 0; group.first < lines->count; group.first += GROUP) {
        group.count = lines->count - group.first < GROUP ? lines->count - group.first : GROUP;
        /* A constant step lets the compiler use vectors. */
        if (lines->origin_step == 0) {
            take_lines(&group, screens, lines, 0);
        } else {
            take_lines(&group, screens, lines, 3);
        }
        size_t tried = find_screens(&group, screens);
        size_t stopped = selective ? try_screens(&group, tried, screens, lines, statuses, true)
                                   : try_screens(&group, tried, screens, lines, statuses, false);
        total += tried;
        group.first += stopped * SL_SCREEN_WORTHWHILE < tried ? RESTING_LINES : 0;
    }
    return total;
}
