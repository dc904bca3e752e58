#include "build/graph/arc_axes.h"

#include <stdlib.h>

enum {
    TALLIES = 32,
    SAMPLED_PORTALS = 4096,
};

/* Directions within about a degree count as one. */
static const double same_cosine = 0.9998;
static const double right_angle_cosine = 0.02;

typedef struct tally {
    sl_vec3 direction;
    double length;
} tally;

/* The Space-Saving algorithm: a new direction takes over the shortest tally, with its length. */
static void count_edge(tally *tallies, sl_vec3 edge) {
    sl_vec3 direction = sl_normalize(edge);
    tally *shortest = tallies;
    for (tally *each = tallies; each < tallies + TALLIES; each++) {
        if (fabs(sl_dot(each->direction, direction)) > same_cosine) {
            each->length += sl_length(edge);
            return;
        }
        shortest = each->length < shortest->length ? each : shortest;
    }
    if (sl_length(edge) > 0) {
        *shortest = (tally){direction, shortest->length + sl_length(edge)};
    }
}

static int longest_first(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    return (a->length < b->length) - (a->length > b->length);
}

static void choose_main_axes(const tally *tallies, sl_vec3 axes[3]) {
    axes[0] = tallies[0].length > 0 ? tallies[0].direction : (sl_vec3){1, 0, 0};
    axes[1] = sl_perpendicular(axes[0]);
    for (const tally *each = tallies; each < tallies + TALLIES && each->length > 0; each++) {
        if (fabs(sl_dot(each->direction, axes[0])) < right_angle_cosine) {
            axes[1] = sl_normalize(sl_cross(sl_cross(axes[0], each->direction), axes[0]));
            break;
        }
    }
    axes[2] = sl_cross(axes[0], axes[1]);
}

/* Returns the new count. */
static int add_axis(sl_vec3 *axes, int count, sl_vec3 direction) {
    bool is_new = count < SL_ARC_AXES;
    for (int i = 0; i < count; i++) {
        is_new &= fabs(sl_dot(axes[i], direction)) <= same_cosine;
    }
    if (is_new) {
        axes[count++] = direction;
    }
    return count;
}

void sl_choose_arc_axes(sl_graph *graph, size_t portal_count) {
    tally tallies[TALLIES] = {0};
    for (size_t i = 0; i < portal_count; i += portal_count / SAMPLED_PORTALS + 1) {
        const sl_portal_shape *shape = &graph->portals[i];
        for (uint32_t j = 0; j < shape->corner_count; j++) {
            count_edge(tallies,
                       sl_sub(shape->corners[(j + 1) % shape->corner_count], shape->corners[j]));
        }
    }
    qsort(tallies, TALLIES, sizeof *tallies, longest_first);
    sl_vec3 axes[SL_ARC_AXES];
    choose_main_axes(tallies, axes);
    int count = 3;
    for (int i = 0; i < TALLIES && tallies[i].length > 0; i++) {
        count = add_axis(axes, count, tallies[i].direction);
    }
    /* The six diagonals fill any places that are left. */
    for (int i = 0; i < 6; i++) {
        sl_vec3 diagonal = sl_add(axes[i / 2], sl_scale(axes[(i / 2 + 1) % 3], i % 2 ? -1 : 1));
        count = add_axis(axes, count, sl_normalize(diagonal));
    }
    for (int i = 0; i < count; i++) {
        sl_vec3 u = i < 3 ? axes[(i + 1) % 3] : sl_perpendicular(axes[i]);
        sl_vec3 w = sl_cross(axes[i], u);
        sl_arc_axes_set(&graph->arc_axes, i, u, w);
    }
    for (int i = 0; i < 3; i++) {
        graph->main_axes[i] = axes[i];
    }
}
