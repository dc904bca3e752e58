/* A walker part of the way along a line. */
#ifndef SL_QUERIES_CHARACTER_COURSE_STATE_H
#define SL_QUERIES_CHARACTER_COURSE_STATE_H

#include "queries/character/course.h"
#include "queries/character/gaps.h"

typedef struct sl_course {
    sl_walker *walker;
    sl_strip *strip;
    bool at_start;
    double distance;
    double height; /* Of the feet; while striding, where they left walkable ground. */
    /* The walker's own, unless it is ducking. Then they are lower until it reaches `duck_last`. */
    double step, head, duck_last;
    sl_span span;
    /* On a stride or a bridge: the ground that it left, or the first span of all, and where. */
    sl_span takeoff;
    double takeoff_distance;
    sl_span bevel; /* The steep span that the stride is blamed on. */
    double stride_end;
    double stride_lowest; /* The lowest that a wall has been under the present stride. */
    bool has_fallen;      /* Onto the present span, and not yet gone on from there. */
} sl_course;

/* Floors this near in height are one floor. */
static inline double sl_walker_tie(const sl_walker *walker) {
    return walker->skin / 4;
}

/* Anything nearer the feet than this is taken for part of the floor. */
static inline double sl_floor_thickness(const sl_walker *walker) {
    return 4 * walker->height_tolerance;
}

static inline double sl_course_knee(const sl_course *way) {
    return way->step + way->walker->height_tolerance;
}

/* The highest floor from `down` below the feet to `up` above them, or NULL. A span whose edge
 * margin alone holds the walker loses to one at its height that is really there. It counts at
 * another height than the feet's only if the walker is about to enter it. */
const sl_span *sl_course_choose(const sl_course *way, double down, double up);

/* The first floor to come above the present one, within a step, before `end`, which it lowers. The
 * feet have that height and rise, as a span has. */
const sl_span *sl_course_find_higher(const sl_course *way, double height, double rise, double *end);

/* The span to go onto at the end of the present one, or where `higher` was found. May be NULL. */
const sl_span *sl_course_next_span(const sl_course *way, const sl_span *higher);

/* Whether going onto `under`, which may be NULL, would be a fall into a narrow gap. Its sides may
 * be `down` below the feet. */
sl_gap sl_course_find_gap(const sl_course *way, const sl_span *under, double down, bool at_start);

/* Sets the span to the ground at the start, which may be `down` below the feet. False if none. */
bool sl_course_find_ground(sl_course *way, double down);

/* Puts the walker on the ground at the start of its line. False if there is none. */
bool sl_course_settle(sl_course *way);

/* Fits the body under the lowest ceiling that is more than `lowest` over the feet, or gives it its
 * full size if there is none. */
void sl_course_duck(sl_course *way, double lowest);

/* For a walker that could not leave the start of the strip's first leg. Lets it duck or go down a
 * steep face, and returns whether either applies. */
bool sl_allow_way_out(sl_walker *walker, const sl_strip *strip);

#endif
