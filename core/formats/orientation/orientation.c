/* Shape alone cannot prove either mistake: a room turned inside out is a block, and on its side a
 * corridor. These rules catch levels of ordinary proportions, and keep quiet when in doubt. */
#include "orientation.h"

#include "survey.h"
#include "vec3.h"

#include <stdlib.h>

typedef enum vote {
    VOTE_NONE,
    VOTE_UPRIGHT,
    VOTE_REVERSED,
    VOTE_THICK,   /* Either a room turned inside out, or a thick solid. */
    VOTE_STACKED, /* One solid on another. */
    VOTE_COUNT,
} vote;

/* Whether a solid stands on another: resting on it, sunk into it, or just clear of a far thinner
 * one. Rooms turned inside out seldom look so. */
static bool is_stacked(const sl_probe_hit *hits, size_t count, double width) {
    double touching = width / 256;
    for (size_t i = 1; i < count && hits[count - 1].faces_up; i++) {
        if (!hits[i - 1].faces_up) {
            continue;
        }
        double gap = hits[i].height - hits[i - 1].height;
        if (hits[i].faces_up && !hits[0].faces_up && gap > touching) {
            return true;
        }
        if (!hits[i].faces_up && hits[i + 1].faces_up) {
            double upper = hits[i + 1].height - hits[i].height;
            if (gap <= touching || hits[i].height - hits[0].height < upper / 2) {
                return true;
            }
        }
    }
    return false;
}

/* A lone surface should face up. Between surfaces, rooms should be tall and solids thin. */
static vote judge_line(const sl_probe_hit *hits, size_t count, double width) {
    size_t facing_up = 0;
    double solid = 0;
    double air = 0;
    for (size_t i = 0; i < count; i++) {
        facing_up += hits[i].faces_up;
        if (i > 0 && hits[i].faces_up != hits[i - 1].faces_up) {
            double *tallest = hits[i].faces_up ? &solid : &air;
            *tallest = sl_max(*tallest, hits[i].height - hits[i - 1].height);
        }
    }
    if (facing_up == 0 || facing_up == count) {
        return facing_up == 0 ? VOTE_REVERSED : VOTE_UPRIGHT;
    }
    if (is_stacked(hits, count, width)) {
        return VOTE_STACKED;
    }
    if (air > solid / 2) {
        return air > width / 64 ? VOTE_UPRIGHT : VOTE_NONE;
    }
    if (air > 0 || solid > width / 6) {
        return hits[count - 1].faces_up ? VOTE_THICK : VOTE_REVERSED;
    }
    return VOTE_NONE;
}

/* Tries a grid of vertical lines. */
static bool looks_reversed(sl_draft *draft, const sl_shape_survey *shape, int up) {
    sl_probe_hits hits = sl_survey_probe(draft, shape, up);
    double width = sl_max(shape->size[(up + 1) % 3], shape->size[(up + 2) % 3]);
    size_t votes[VOTE_COUNT] = {0};
    bool only_blocks = shape->closed;
    for (size_t first = 0, end = 0; first < hits.count; first = end) {
        while (end < hits.count && hits.items[end].line == hits.items[first].line) {
            end++;
        }
        vote cast = judge_line(hits.items + first, end - first, width);
        votes[cast]++;
        only_blocks &= cast != VOTE_REVERSED && (cast != VOTE_THICK || end - first == 2);
    }
    free(hits.items);
    /* Closed blocks with nothing inside them are right as they are, unless they could as well be
     * the rooms of a level: wider than tall, and over most of its plan. */
    bool like_rooms = shape->size[up] < width && 2 * votes[VOTE_THICK] > SL_PROBE_LINES;
    if (only_blocks && !like_rooms) {
        return false;
    }
    /* Where solids stand on solids, the thick ones are solids too. */
    size_t reversed =
        votes[VOTE_REVERSED] + (votes[VOTE_STACKED] > votes[VOTE_REVERSED] ? 0 : votes[VOTE_THICK]);
    return reversed > 4 * (votes[VOTE_UPRIGHT] + votes[VOTE_STACKED]) + votes[VOTE_NONE] / 10;
}

void sl_judge_orientation(sl_draft *draft, bool is_world_file) {
    const sl_scene *scene = &draft->scene;
    for (size_t i = 0; i < scene->object_count; i++) {
        /* Terrain is upright by its nature, and the meshes on it tell nothing by their shape. */
        if (scene->objects[i].height_field) {
            return;
        }
    }
    sl_shape_survey shape = sl_survey_shape(draft);
    int up = scene->up == SL_AXIS_Y ? 1 : 2;
    int other = 3 - up;
    if (!shape.has_ground) {
        return;
    }
    /* Levels are wider than they are tall, and have more floor than walls of any one direction. */
    if (shape.facing[other] > 1.25 * shape.facing[up] && shape.size[other] < 0.9 * shape.size[up]) {
        sl_draft_warn(draft, scene->source,
                      is_world_file
                          ? "looks as if it lies on its side, with %c up; try \"up\": \"%c\""
                          : "looks as if it lies on its side, with %c up; try --up %c",
                      "XYZ"[up], "xyz"[other]);
    } else if (looks_reversed(draft, &shape, up)) {
        static const char *const fixes[2][2] = {
            {"--winding cw", "--winding ccw"},
            {"\"winding\": \"clockwise\"", "\"winding\": \"anticlockwise\""}};
        sl_draft_warn(
            draft, scene->source,
            "its floors seem to face down, as in a left-handed export; if they do, try %s",
            fixes[is_world_file][shape.clockwise]);
    }
}
