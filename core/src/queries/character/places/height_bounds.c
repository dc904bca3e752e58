#include "queries/character/places/height_bounds.h"

static const sl_height_range empty = {INFINITY, -INFINITY};

static void widen(sl_height_range *range, double low, double high) {
    *range = (sl_height_range){sl_min(range->low, low), sl_max(range->high, high)};
}

static int cell_along(const sl_height_bounds *bounds, double offset) {
    return (int)sl_min(sl_max(offset / bounds->cell_size, 0), bounds->side - 1);
}

static int cell_at(const sl_height_bounds *bounds, sl_vec3 point) {
    sl_vec3 offset = sl_sub(point, bounds->corner);
    return cell_along(bounds, offset.y) * bounds->side + cell_along(bounds, offset.x);
}

typedef struct cell_search {
    const sl_reach *reach;
    sl_height_cell *cell;
    sl_vec3 middle;
    double half_size;
} cell_search;

/* Only the part of a face that is in the cell counts. */
static bool add_face(void *data, const sl_candidate *candidate) {
    const cell_search *search = data;
    const sl_walker *walker = search->reach->walker;
    if (!sl_is_walkable(walker, candidate)) {
        search->cell->has_cliff |= sl_reach_cliff_lean(search->reach, candidate) > 0;
        return true;
    }
    sl_vec3 parts[2][7];
    sl_triangle_to_plan(parts[0], walker->axes, candidate->triangle);
    size_t count = 3;
    sl_vec3 outward = {1, 0, 0};
    for (int i = 0; i < 4; i++, outward = (sl_vec3){-outward.y, outward.x, 0}) {
        sl_plane side = {outward, -sl_dot(outward, search->middle) - search->half_size};
        count = sl_polygon_clip(parts[1 - i % 2], parts[i % 2], count, side, 0);
    }
    sl_height_range part = empty;
    for (size_t i = 0; i < count; i++) {
        widen(&part, parts[0][i].z, parts[0][i].z);
    }
    if (part.low <= search->cell->wanted.high && part.high >= search->cell->wanted.low) {
        widen(&search->cell->found, part.low - search->reach->near,
              part.high + search->reach->near);
    }
    return !sl_walker_must_stop(walker);
}

static void search_heights(cell_search *search, double low, double high) {
    const sl_walker *walker = search->reach->walker;
    double spare = search->reach->near;
    if (low < high) {
        sl_box box = sl_plan_box(walker->axes, &search->middle, 1, search->half_size + spare,
                                 spare - low, high + spare);
        sl_walker_overlap_ground(walker, box, add_face, search);
    }
}

/* A cell is as wide as any gap that is crossed, so only its neighbours can be entered from it. */
static void want_around(sl_height_bounds *bounds, int index, double low, double high) {
    for (int i = 0; i < 9; i++) {
        int column = index % bounds->side + i % 3 - 1;
        int row = index / bounds->side + i / 3 - 1;
        if (column >= 0 && column < bounds->side && row >= 0 && row < bounds->side) {
            widen(&bounds->cells[row * bounds->side + column].wanted, low, high);
        }
    }
}

static void spread(sl_height_bounds *bounds, const sl_reach *reach, int index,
                   sl_height_range ground) {
    const sl_walker *walker = reach->walker;
    /* Across a bevel or a gap, the ground may already rise or fall again. */
    double spare = reach->far / 2;
    double low = ground.low - sl_min(walker->drop, 4 * (double)SL_MAX_COORDINATE) - spare;
    want_around(bounds, index, low, ground.high + walker->query->step + spare);
}

/* Searches the heights that are wanted and are new. False if there are none. */
static bool search_cell(sl_height_bounds *bounds, const sl_reach *reach, int index) {
    sl_height_cell *cell = &bounds->cells[index];
    sl_height_range wanted = cell->wanted;
    if (wanted.low >= cell->searched.low && wanted.high <= cell->searched.high) {
        return false;
    }
    int row = index / bounds->side;
    sl_vec3 place = {index % bounds->side + 0.5, row + 0.5, 0};
    cell_search search = {reach, cell, sl_add(bounds->corner, sl_scale(place, bounds->cell_size)),
                          bounds->cell_size / 2 + reach->near};
    bool is_first = cell->searched.low > cell->searched.high;
    search_heights(&search, wanted.low, is_first ? wanted.high : cell->searched.low);
    search_heights(&search, is_first ? wanted.high : cell->searched.high, wanted.high);
    cell->searched = wanted;
    spread(bounds, reach, index, cell->found);
    /* One drop down a cliff may cross several cells. */
    if (cell->has_cliff) {
        want_around(bounds, index, wanted.low, wanted.high);
    }
    return true;
}

void sl_height_bounds_find(sl_height_bounds *bounds, const sl_reach *reach) {
    sl_vec3 start = reach->patches.center;
    double radius = reach->patches.half_side;
    bounds->corner = (sl_vec3){start.x - radius, start.y - radius, 0};
    bounds->side = (int)sl_min(sl_max(radius / reach->far, 1), SL_MAX_HEIGHT_CELLS);
    bounds->cell_size = 2 * radius / bounds->side;
    int count = bounds->side * bounds->side;
    for (int i = 0; i < count; i++) {
        bounds->cells[i] = (sl_height_cell){empty, empty, empty, false};
    }
    spread(bounds, reach, cell_at(bounds, start), (sl_height_range){start.z, start.z});
    /* The passes go each way in turn, so that a change soon crosses the grid. */
    bool has_changed = true;
    for (int pass = 0; has_changed && !sl_walker_must_stop(reach->walker); pass++) {
        has_changed = false;
        for (int i = 0; i < count; i++) {
            has_changed |= search_cell(bounds, reach, pass % 2 ? count - 1 - i : i);
        }
        sl_walker_add_work(reach->walker, (uint64_t)count / 8);
    }
}

bool sl_height_bounds_hold(const sl_height_bounds *bounds, sl_vec3 point) {
    sl_height_range found = bounds->cells[cell_at(bounds, point)].found;
    return point.z >= found.low && point.z <= found.high;
}
