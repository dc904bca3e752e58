/* The floors at each point. The vector layer narrows a cell's entries to those that touch the
 * point's spot within its range of heights, which usually leaves one to test exactly. */
#include "ground/kernel.h"
#include "math/wide.h"

typedef struct ground_probe {
    const float *point;
    sl_grid_site site;
    sl_ground_range range;
} ground_probe;

WIDE_INLINE const sl_grid_word *row_of(const ground_probe *probe, size_t row) {
    return probe->site.rows + row * probe->site.count;
}

/* Rounding the limits to floats keeps their order with the heights, which are floats. */
WIDE_INLINE uint32_t candidates(const ground_probe *probe, uint32_t first) {
    const sl_grid_word *spots = row_of(probe, SL_ROW_SPOTS + probe->site.spot / 32) + first;
    uint32_t found = 0;
    for (int lane = 0; lane < SL_GRID_BLOCK; lane += WIDE_LANES) {
        wide top = wide_load(row_of(probe, SL_ROW_TOP) + first + lane);
        wide bottom = wide_load(row_of(probe, SL_ROW_BOTTOM) + first + lane);
        found |= (wide_shares(spots + lane, 1U << probe->site.spot % 32) &
                  wide_at_most(bottom, wide_splat((float)probe->range.highest)) &
                  wide_at_most(wide_splat((float)probe->range.lowest), top))
                 << lane;
    }
    uint32_t remaining = probe->site.count - first;
    return found & ((1U << (remaining < SL_GRID_BLOCK ? remaining : SL_GRID_BLOCK)) - 1);
}

/* NaN unless the entry is a floor that the query allows. */
WIDE_INLINE sl_floor floor_of(const sl_world *world, const sl_ground_rules *rules,
                              const ground_probe *probe, uint32_t entry) {
    uint32_t triangle = row_of(probe, SL_ROW_TRIANGLE)[entry].bits;
    float height = sl_floor_height(&world->triangles[triangle], world->ground.axes, probe->point);
    bool allowed = sl_ground_range_holds(&probe->range, height) &&
                   (!rules->selective || sl_ground_allows(world, rules, triangle));
    return (sl_floor){allowed ? height : NAN, (int32_t)triangle};
}

WIDE_INLINE sl_floor pick_floor(const sl_world *world, const sl_ground_rules *rules,
                                sl_ground_pick pick, const ground_probe *probe) {
    sl_floor best = {NAN, SL_NONE};
    for (uint32_t first = 0; first < probe->site.count; first += SL_GRID_BLOCK) {
        for (uint32_t rest = candidates(probe, first); rest != 0; rest &= rest - 1) {
            uint32_t entry = first + (uint32_t)__builtin_ctz(rest);
            /* Tops only fall from here, so none of the rest can be higher. */
            float top = row_of(probe, SL_ROW_TOP)[entry].height;
            if (pick == SL_PICK_HIGHEST && top < best.height && top < probe->range.ceiling) {
                return best;
            }
            sl_floor floor = floor_of(world, rules, probe, entry);
            if (!isnan(floor.height) && (best.triangle == SL_NONE ||
                                         sl_floor_is_better(pick, &probe->range, floor, best))) {
                best = floor;
            }
        }
    }
    return best;
}

bool WIDE_NAME(sl_floors)(const sl_world *world, const sl_ground_rules *rules, const float point[3],
                          sl_floors *floors) {
    ground_probe probe = {point, sl_grid_locate(&world->ground, point),
                          sl_ground_range_at(rules, point, world->ground.axes.up)};
    for (uint32_t first = 0; first < probe.site.count; first += SL_GRID_BLOCK) {
        for (uint32_t rest = candidates(&probe, first); rest != 0; rest &= rest - 1) {
            sl_floor floor = floor_of(world, rules, &probe, first + (uint32_t)__builtin_ctz(rest));
            if (!isnan(floor.height) && !SL_PUSH(*floors, floor)) {
                return false;
            }
        }
    }
    return true;
}

void WIDE_NAME(sl_ground)(const sl_world *world, const sl_ground_rules *rules, const float *points,
                          size_t count, const sl_ground_columns *columns) {
    for (size_t i = 0; i < count; i++) {
        const float *point = &points[3 * i];
        bool valid = sl_point_is_valid(point);
        ground_probe probe = {point, sl_grid_locate(&world->ground, point),
                              sl_ground_range_at(rules, point, world->ground.axes.up)};
        probe.site.count = valid ? probe.site.count : 0;
        sl_floor floor = pick_floor(world, rules, rules->pick, &probe);
        columns->heights[i] = floor.height;
        columns->triangles[i] = floor.triangle;
        columns->statuses[i] = !valid                      ? SL_GROUND_INVALID
                               : floor.triangle != SL_NONE ? SL_GROUND_FOUND
                                                           : SL_GROUND_NONE;
    }
}
