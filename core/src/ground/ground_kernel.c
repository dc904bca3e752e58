/* The floors at each point. The vector layer narrows a cell's entries to those that touch the
 * point's spot within its range of heights, which usually leaves one to test exactly. */
#include "ground/kernel.h"
#include "math/wide.h"

enum {
    /* Points are located this many at a time, so that their entries are fetched together. */
    GROUP = 32
};

typedef struct ground_probe {
    const float *point;
    sl_grid_site site;
    double ceiling; /* Without the slack. */
    double highest;
    double lowest;
} ground_probe;

WIDE_INLINE ground_probe probe_at(const sl_ground_rules *rules, const float *point, int up,
                                  sl_grid_site site) {
    double slack = sl_rounding_slack(sl_point_size(point));
    double ceiling = point[up] + rules->above;
    return (ground_probe){point, site, ceiling, ceiling + slack, point[up] - rules->below - slack};
}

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
                  wide_at_most(bottom, wide_splat((float)probe->highest)) &
                  wide_at_most(wide_splat((float)probe->lowest), top))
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
    bool allowed = height <= probe->highest && height >= probe->lowest &&
                   (!rules->selective || sl_ground_allows(world, rules, triangle));
    return (sl_floor){allowed ? height : NAN, (int32_t)triangle};
}

WIDE_INLINE bool is_better(sl_ground_pick pick, const ground_probe *probe, int up, sl_floor floor,
                           sl_floor best) {
    double gain = (double)floor.height - best.height;
    if (pick == SL_PICK_NEAREST) {
        double level = probe->point[up];
        gain = fabs(best.height - level) - fabs(floor.height - level);
    } else if (pick == SL_PICK_LOWEST || sl_minf(floor.height, best.height) >= probe->ceiling) {
        /* Within the slack the lower wins, so that a floor fed back gives itself and never climbs
         * to one a hair above. */
        gain = -gain;
    }
    return gain > 0 || (gain == 0 && floor.triangle < best.triangle);
}

WIDE_INLINE sl_floor pick_floor(const sl_world *world, const sl_ground_rules *rules,
                                sl_ground_pick pick, const ground_probe *probe) {
    sl_floor best = {NAN, SL_NONE};
    for (uint32_t first = 0; first < probe->site.count; first += SL_GRID_BLOCK) {
        for (uint32_t rest = candidates(probe, first); rest != 0; rest &= rest - 1) {
            uint32_t entry = first + (uint32_t)__builtin_ctz(rest);
            /* Tops only fall from here, so none of the rest can be higher. */
            float top = row_of(probe, SL_ROW_TOP)[entry].height;
            if (pick == SL_PICK_HIGHEST && top < best.height && top < probe->ceiling) {
                return best;
            }
            sl_floor floor = floor_of(world, rules, probe, entry);
            if (!isnan(floor.height) &&
                (best.triangle == SL_NONE ||
                 is_better(pick, probe, world->ground.axes.up, floor, best))) {
                best = floor;
            }
        }
    }
    return best;
}

static sl_status append_floors(const sl_world *world, const sl_ground_rules *rules,
                               const ground_probe *probe, sl_floors *floors) {
    for (uint32_t first = 0; first < probe->site.count; first += SL_GRID_BLOCK) {
        for (uint32_t rest = candidates(probe, first); rest != 0; rest &= rest - 1) {
            sl_floor floor = floor_of(world, rules, probe, first + (uint32_t)__builtin_ctz(rest));
            if (!isnan(floor.height) && !SL_PUSH(*floors, floor)) {
                return SL_NO_MEMORY;
            }
        }
    }
    return floors->count > SL_MAX_FLOORS ? SL_LIMIT : SL_OK;
}

WIDE_INLINE sl_status run(const sl_world *world, const sl_ground_rules *rules, sl_ground_pick pick,
                          const float *points, size_t count, sl_ground_columns columns) {
    const sl_grid grid = world->ground;
    for (size_t first = 0; first < count; first += GROUP) {
        size_t size = count - first < GROUP ? count - first : GROUP;
        sl_grid_site sites[GROUP];
        for (size_t i = 0; i < size; i++) {
            sites[i] = sl_grid_locate(&grid, &points[3 * (first + i)]);
            for (size_t row = 0; row < SL_GRID_ROWS; row++) {
                __builtin_prefetch(sites[i].rows + row * sites[i].count);
            }
        }
        for (size_t i = first; i < first + size; i++) {
            bool valid = sl_point_is_valid(&points[3 * i]);
            ground_probe probe = probe_at(rules, &points[3 * i], grid.axes.up, sites[i - first]);
            probe.site.count = valid ? probe.site.count : 0;
            bool found;
            if (pick == SL_PICK_ALL) {
                size_t before = columns.floors->count;
                sl_status status = append_floors(world, rules, &probe, columns.floors);
                if (status != SL_OK) {
                    return status;
                }
                columns.ends[i] = (uint32_t)columns.floors->count;
                found = columns.floors->count > before;
            } else {
                sl_floor floor = pick_floor(world, rules, pick, &probe);
                columns.heights[i] = floor.height;
                columns.triangles[i] = floor.triangle;
                found = floor.triangle != SL_NONE;
            }
            columns.statuses[i] = !valid  ? SL_GROUND_INVALID
                                  : found ? SL_GROUND_FOUND
                                          : SL_GROUND_NONE;
        }
    }
    return SL_OK;
}

sl_status WIDE_NAME(sl_ground)(const sl_world *world, const sl_ground_rules *rules,
                               const float *points, size_t count,
                               const sl_ground_columns *columns) {
    return rules->pick == SL_PICK_HIGHEST
               ? run(world, rules, SL_PICK_HIGHEST, points, count, *columns)
               : run(world, rules, rules->pick, points, count, *columns);
}
