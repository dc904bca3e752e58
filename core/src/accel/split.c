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

typedef struct split_choice {
    int axis;
    int first_high_bin;
    size_t counts[2];
} split_choice;

/* The ways to split a run that leave something on each side. */
typedef struct choice_list {
    split_choice choices[3 * BINS];
    sl_bounds sides[2 * 3 * BINS]; /* Two for each. */
    size_t count;
} choice_list;

static void sweep(choice_list *list, int axis, const sl_bounds *bounds, const size_t *counts,
                  int bin_count) {
    sl_bounds high_sides[BINS];
    sl_bounds side = nothing;
    size_t total = 0;
    for (int bin = bin_count - 1; bin >= 0; bin--) {
        high_sides[bin] = side = joined(side, bounds[bin]);
        total += counts[bin];
    }
    side = nothing;
    size_t count = 0;
    size_t listed = list->count;
    for (int bin = 1; bin < bin_count; bin++) {
        side = joined(side, bounds[bin - 1]);
        count += counts[bin - 1];
        list->choices[listed] = (split_choice){axis, bin, {count, total - count}};
        list->sides[2 * listed] = side;
        list->sides[2 * listed + 1] = high_sides[bin];
        listed += (count > 0) & (counts[bin] > 0);
    }
    list->count = listed;
}

static void list_choices(choice_list *list, sl_run run, size_t stride, const binning *bins) {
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
    list->count = 0;
    for (int axis = 0; axis < 3; axis++) {
        sweep(list, axis, bounds[axis], counts[axis], bins->count);
    }
}

/* What it costs a line to enter a side. A leaf costs the same however full it is. A line meets
 * about the square root of a subtree's leaves, but counting them all keeps a tree even and quick to
 * build. */
static double cost_of(size_t count, sl_split_manner manner) {
    size_t leaves = (count + SL_BVH_WIDTH - 1) / SL_BVH_WIDTH;
    return manner == SL_SPLIT_THOROUGHLY ? sqrt((double)leaves) : (double)leaves;
}

/* NULL if there is none. */
static const split_choice *choose(const choice_list *list, sl_run run, sl_split_manner manner,
                                  sl_line_sample sample) {
    double chances[2 * 3 * BINS];
    for (size_t i = 0; i < list->count; i++) {
        chances[2 * i] = sl_bounds_area(&list->sides[2 * i]);
        chances[2 * i + 1] = sl_bounds_area(&list->sides[2 * i + 1]);
    }
    if (sample.count > 0) {
        sl_line_sample_chances(sample, &run.bounds, list->sides, 2 * list->count, chances);
    }
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        const size_t *counts = list->choices[i].counts;
        double cost = chances[2 * i] * cost_of(counts[0], manner) +
                      chances[2 * i + 1] * cost_of(counts[1], manner);
        best = cost < least ? i : best;
        least = sl_min(cost, least);
    }
    return list->count > 0 ? &list->choices[best] : NULL;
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

void sl_run_split(sl_run run, sl_split_manner manner, sl_line_sample sample, sl_run *low,
                  sl_run *high) {
    size_t stride =
        run.count / (manner == SL_SPLIT_THOROUGHLY ? THOROUGH_SAMPLE : QUICK_SAMPLE) | 1;
    binning bins = choose_bins(run, stride, manner == SL_SPLIT_THOROUGHLY);
    choice_list list;
    list_choices(&list, run, stride, &bins);
    const split_choice *choice = choose(&list, run, manner, sample);
    size_t low_count = choice ? partition(run, &bins, *choice) : 0;
    if (manner == SL_SPLIT_EVENLY || low_count == 0 || low_count == run.count) {
        low_count = run.count / 2;
    } else if (stride == 1) {
        /* Every fragment was binned, so the sides' bounds are known. */
        const sl_bounds *sides = &list.sides[2 * (choice - list.choices)];
        *low = (sl_run){run.fragments, low_count, sides[0]};
        *high = (sl_run){run.fragments + low_count, run.count - low_count, sides[1]};
        return;
    }
    *low = sl_run_of(run.fragments, low_count);
    *high = sl_run_of(run.fragments + low_count, run.count - low_count);
}
