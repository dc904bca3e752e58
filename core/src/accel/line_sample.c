#include "accel/line_sample.h"

enum {
    /* A box's area counts for as much as this many lines, and a tenth of the sample besides. So a
     * tree is also good for queries that are unlike the sample. */
    AREA_LINES = 8,
    MOST_LINES_TRIED = 256, /* Against each of many boxes. */
};

sl_sample_line sl_sample_line_of(float4 from, float4 to) {
    sl_sample_line line = {from, {0}};
    for (int axis = 0; axis < 3; axis++) {
        float run = to[axis] - from[axis];
        line.inverse[axis] = 1 / (fabsf(run) > 0x1p-60F ? run : 0x1p-60F);
    }
    return line;
}

static double chance_of(size_t hits, size_t line_count, const sl_bounds *whole,
                        const sl_bounds *part) {
    double weight = AREA_LINES + (double)line_count / 10;
    double by_area = sl_bounds_area(part) / sl_max(sl_bounds_area(whole), 0x1p-300);
    return ((double)hits + weight * by_area) / ((double)line_count + weight);
}

void sl_line_sample_chances(sl_line_sample sample, const sl_bounds *whole, const sl_bounds *boxes,
                            size_t count, double *chances) {
    size_t line_count = sample.count < MOST_LINES_TRIED ? sample.count : MOST_LINES_TRIED;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        float sides[3][2][WIDE_LANES];
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            const sl_bounds *box = &boxes[first + lane < count ? first + lane : first];
            for (int axis = 0; axis < 3; axis++) {
                sides[axis][0][lane] = box->min[axis];
                sides[axis][1][lane] = box->max[axis];
            }
        }
        wide_int hits = {0};
        for (const sl_sample_line *line = sample.lines; line < sample.lines + line_count; line++) {
            wide entry = wide_splat(0);
            wide exit = wide_splat(1);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                wide low = (wide_load(sides[axis][0]) - line->origin[axis]) * line->inverse[axis];
                wide high = (wide_load(sides[axis][1]) - line->origin[axis]) * line->inverse[axis];
                entry = wide_max(entry, wide_min(low, high));
                exit = wide_min(exit, wide_max(low, high));
            }
            hits -= entry <= exit;
        }
        for (size_t lane = 0; lane < WIDE_LANES && first + lane < count; lane++) {
            chances[first + lane] =
                chance_of((size_t)hits[lane], line_count, whole, &boxes[first + lane]);
        }
    }
}

double sl_line_sample_narrow(sl_line_sample sample, const sl_bounds *whole, const sl_bounds *part,
                             sl_line_sample *kept) {
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++) {
        sl_sample_line line = kept->lines[count] = sample.lines[i];
        float4 low = (part->min - line.origin) * line.inverse;
        float4 high = (part->max - line.origin) * line.inverse;
        float4 entries = wide_min(low, high);
        float4 exits = wide_max(low, high);
        count += sl_maxf(sl_maxf(entries[0], entries[1]), sl_maxf(entries[2], 0)) <=
                 sl_minf(sl_minf(exits[0], exits[1]), sl_minf(exits[2], 1));
    }
    kept->count = count;
    return chance_of(count, sample.count, whole, part);
}
