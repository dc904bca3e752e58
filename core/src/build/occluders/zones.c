#include "build/occluders/zones.h"

/* A box of cells, and where it would best be cut. */
typedef struct zone {
    sl_point_run members;
    int32_t first[3], end[3];
    double spread; /* The sum of squares along the axis; 0 if it cannot be cut. */
    int axis;
    int32_t cut;
} zone;

static void plan_cut(const sl_zones *zones, zone *part) {
    part->spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = (int64_t)part->members.count;
        int64_t sum = 0;
        int64_t squares = 0;
        for (int64_t i = 0; i < count; i++) {
            int64_t column = sl_zones_column(zones, axis, part->members.points[i][axis]);
            sum += column;
            squares += column * column;
        }
        double scale = zones->cells_per_unit[axis];
        double spread = (double)(count * squares - sum * sum) / ((double)count * scale * scale);
        if (spread > part->spread) {
            part->spread = spread;
            part->axis = axis;
            part->cut = (int32_t)((double)sum / (double)count) + 1;
        }
    }
}

static void cut_in_two(const sl_zones *zones, zone *low, zone *high) {
    float(*points)[3] = low->members.points;
    size_t below = 0;
    for (size_t i = 0; i < low->members.count; i++) {
        float point[3] = {points[i][0], points[i][1], points[i][2]};
        memmove(points[i], points[below], sizeof point);
        memcpy(points[below], point, sizeof point);
        below += sl_zones_column(zones, low->axis, point[low->axis]) < low->cut;
    }
    *high = *low;
    high->members = (sl_point_run){points + below, low->members.count - below};
    low->members.count = below;
    high->first[low->axis] = low->end[low->axis] = low->cut;
    plan_cut(zones, low);
    plan_cut(zones, high);
}

static void fit_cells(sl_zones *zones, sl_point_run all) {
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < all.count; i++) {
        sl_box_add_point(&bounds, all.points[i]);
    }
    for (int axis = 0; axis < 3; axis++) {
        zones->corner[axis] = bounds.min[axis];
        zones->cells_per_unit[axis] =
            SL_ZONE_SIDE / sl_maxf(bounds.max[axis] - bounds.min[axis], 0x1p-20F);
    }
}

static void mark_cells(sl_zones *zones, const zone *part, size_t number) {
    for (int32_t z = part->first[2]; z < part->end[2]; z++) {
        for (int32_t y = part->first[1]; y < part->end[1]; y++) {
            memset(&zones->of_cells[sl_zones_cell(part->first[0], y, z)], (int)number,
                   (size_t)(part->end[0] - part->first[0]));
        }
    }
}

void sl_zones_divide(sl_zones *zones, sl_point_run all, size_t wanted,
                     sl_point_run members[SL_MAX_ZONES]) {
    zone parts[SL_MAX_ZONES] = {{all, .end = {SL_ZONE_SIDE, SL_ZONE_SIDE, SL_ZONE_SIDE}}};
    fit_cells(zones, all);
    plan_cut(zones, parts);
    for (zones->count = 1; zones->count < wanted; zones->count++) {
        zone *widest = parts;
        for (size_t i = 1; i < zones->count; i++) {
            widest = parts[i].spread > widest->spread ? &parts[i] : widest;
        }
        if (widest->spread == 0) {
            break;
        }
        cut_in_two(zones, widest, &parts[zones->count]);
    }
    for (size_t i = 0; i < zones->count; i++) {
        mark_cells(zones, &parts[i], i);
        members[i] = parts[i].members;
    }
}
