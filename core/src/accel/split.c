#include "accel/split.h"

#include "accel/bvh.h"
#include "math/wide.h"

enum {
    BINS = 24,
    FEW_BINS = 8, /* For runs of a few leaves, where sweeping the bins is most of the work. */
    /* A larger run is judged by a sample of about this many. */
    THOROUGH_SAMPLE = 4096,
    QUICK_SAMPLE = 128,
};

static const sl_bounds nothing = {{INFINITY, INFINITY, INFINITY, 0},
                                  {-INFINITY, -INFINITY, -INFINITY, 0}};

static inline sl_bounds joined(sl_bounds a, sl_bounds b) {
    return (sl_bounds){wide_min(a.min, b.min), wide_max(a.max, b.max)};
}

static inline sl_bounds bounds_of(const sl_fragment *fragment) {
    const int4 xyz = {-1, -1, -1, 0};
    sl_bounds bounds;
    memcpy(&bounds, fragment, sizeof bounds);
    return (sl_bounds){(float4)((int4)bounds.min & xyz), (float4)((int4)bounds.max & xyz)};
}

sl_run sl_run_of(sl_fragment *fragments, size_t count) {
    sl_bounds bounds = nothing;
    for (size_t i = 0; i < count; i++) {
        bounds = joined(bounds, bounds_of(&fragments[i]));
    }
    return (sl_run){fragments, count, bounds};
}

/* Maps twice a centre to a bin on each axis. */
typedef struct binning {
    float4 start;
    float4 scale;
    int count;
} binning;

static binning choose_bins(sl_run run, size_t stride, bool thorough) {
    sl_bounds centers = nothing;
    for (size_t i = 0; i < run.count; i += stride) {
        sl_bounds box = bounds_of(&run.fragments[i]);
        centers = joined(centers, (sl_bounds){box.min + box.max, box.min + box.max});
    }
    binning bins = {.start = centers.min,
                    .count = thorough || run.count > 6 * SL_BVH_WIDTH ? BINS : FEW_BINS};
    for (int axis = 0; axis < 3; axis++) {
        float extent = centers.max[axis] - centers.min[axis];
        bins.scale[axis] = extent > 0x1p-90F ? ((float)bins.count - 0.01F) / extent : 0;
    }
    return bins;
}

/* A leaf costs the same however full it is. */
static double cost_of(const sl_bounds *bounds, size_t count) {
    size_t leaves = (count + SL_BVH_WIDTH - 1) / SL_BVH_WIDTH;
    return sl_bounds_area(bounds) * (double)leaves;
}

typedef struct split_choice {
    double cost;
    int axis;
    int first_high_bin;
} split_choice;

static void sweep(split_choice *best, int axis, const sl_bounds *bounds, const size_t *counts,
                  int bin_count) {
    double high_costs[BINS];
    sl_bounds side = nothing;
    size_t count = 0;
    for (int bin = bin_count - 1; bin > 0; bin--) {
        side = joined(side, bounds[bin]);
        count += counts[bin];
        high_costs[bin] = count > 0 ? cost_of(&side, count) : INFINITY;
    }
    side = nothing;
    count = 0;
    for (int bin = 1; bin < bin_count; bin++) {
        side = joined(side, bounds[bin - 1]);
        count += counts[bin - 1];
        double cost = count > 0 ? cost_of(&side, count) + high_costs[bin] : INFINITY;
        if (cost < best->cost) {
            *best = (split_choice){cost, axis, bin};
        }
    }
}

static split_choice choose_split(sl_run run, size_t stride, const binning *bins) {
    sl_bounds bounds[3][BINS];
    size_t counts[3][BINS] = {{0}};
    for (int i = 0; i < bins->count; i++) {
        bounds[0][i] = bounds[1][i] = bounds[2][i] = nothing;
    }
    for (size_t i = 0; i < run.count; i += stride) {
        sl_bounds box = bounds_of(&run.fragments[i]);
        int4 bin = __builtin_convertvector((box.min + box.max - bins->start) * bins->scale, int4);
        for (int axis = 0; axis < 3; axis++) {
            bounds[axis][bin[axis]] = joined(bounds[axis][bin[axis]], box);
            counts[axis][bin[axis]] += stride;
        }
    }
    split_choice best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        sweep(&best, axis, bounds[axis], counts[axis], bins->count);
    }
    return best;
}

static size_t partition(sl_run run, const binning *bins, split_choice choice) {
    int axis = choice.axis;
    size_t low = 0;
    for (size_t i = 0; i < run.count; i++) {
        sl_fragment fragment = run.fragments[i];
        float bin =
            (fragment.min[axis] + fragment.max[axis] - bins->start[axis]) * bins->scale[axis];
        run.fragments[i] = run.fragments[low];
        run.fragments[low] = fragment;
        low += bin < (float)choice.first_high_bin;
    }
    return low;
}

void sl_run_split(sl_run run, sl_split_manner manner, sl_run *low, sl_run *high) {
    size_t stride =
        run.count / (manner == SL_SPLIT_THOROUGHLY ? THOROUGH_SAMPLE : QUICK_SAMPLE) | 1;
    binning bins = choose_bins(run, stride, manner == SL_SPLIT_THOROUGHLY);
    split_choice choice = choose_split(run, stride, &bins);
    size_t low_count = choice.cost < INFINITY ? partition(run, &bins, choice) : 0;
    if (manner == SL_SPLIT_EVENLY || low_count == 0 || low_count == run.count) {
        low_count = run.count / 2;
    }
    *low = sl_run_of(run.fragments, low_count);
    *high = sl_run_of(run.fragments + low_count, run.count - low_count);
}
