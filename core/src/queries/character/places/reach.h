/* The ground that a walker can reach from a point without leaving a circle around it. A flood finds
 * it, and goes only as far as each question needs. No answer depends on the questions before it. */
#ifndef SL_QUERIES_CHARACTER_PLACES_REACH_H
#define SL_QUERIES_CHARACTER_PLACES_REACH_H

#include "base/heap.h"
#include "queries/character/places/patches.h"

enum {
    SL_MAX_REACH_CORNERS = 1 << 22 /* Of all the polygons in one circle. */
};

/* Memory that is kept between calls. Filled with zeros, it is empty. */
typedef struct sl_reach_memory {
    sl_patch_memory patches;
    sl_polygon_indices reached; /* So far, in no fixed order. They may cross the circle. */
    sl_heap frontier; /* Those from which no neighbour has been tried, by distance to the goal. */
    sl_polygon_indices nearby;
} sl_reach_memory;

void sl_reach_memory_free(sl_reach_memory *memory);

typedef struct sl_reach {
    sl_walker *walker;
    sl_reach_memory *memory;
    sl_patches patches; /* Its centre is the start, and its square holds the circle. */
    double near;        /* Polygons that are no farther apart touch. */
    double far;         /* A walker crosses no more than this between polygons, but for cliffs. */
    sl_walk_status start_status;
    bool has_left_start;
    bool is_complete; /* A question has taken the flood to its end. */
    size_t far_count; /* Of the reached polygons, those from which all have been tried. */
    sl_vec3 goal;     /* In the world's axes. */
} sl_reach;

/* The start must be valid. False if the walker has no ground there. */
bool sl_reach_begin(sl_reach *reach, sl_walker *walker, sl_reach_memory *memory,
                    const float start[3], double distance);

/* Whether a point in plan is reached by one straight walk, or by two that go around something
 * small. */
bool sl_reach_walk_to(const sl_reach *reach, sl_vec3 point);

/* Floods all that can be reached. False if that is more than `most` polygons. */
bool sl_reach_flood(sl_reach *reach, size_t most);

/* Whether the flood gets to a point of a face, in plan. */
bool sl_reach_flood_to(sl_reach *reach, sl_face face, sl_vec3 point);

/* A walker drops down a wall that leans back, and so may cross more than `far`. For such a face,
 * this gives its width for each unit of height. It is 0 for any other, or if the drop is short. */
double sl_reach_cliff_lean(const sl_reach *reach, const sl_candidate *candidate);

/* Whether it has met more ground than the limit allows. Its answers are then void, as they are if
 * the walker must stop. */
static inline bool sl_reach_is_too_large(const sl_reach *reach) {
    return reach->memory->patches.corners.count > SL_MAX_REACH_CORNERS;
}

static inline bool sl_reach_can_go_on(const sl_reach *reach) {
    return !sl_reach_is_too_large(reach) && !sl_walker_must_stop(reach->walker);
}

static inline bool sl_reach_is_in_circle(const sl_reach *reach, sl_vec3 point) {
    return sl_plan_length(sl_sub(point, reach->patches.center)) <= reach->patches.half_side;
}

#endif
