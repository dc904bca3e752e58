/* One walker on its way, and the working memory for it. */
#ifndef SL_WALKER_H
#define SL_WALKER_H

#include "walking/faces.h"
#include "walking/memory.h"
#include "walking/nearest.h"
#include "walking/walking.h"

/* Work is counted in triangles looked at, of which an ordinary step takes a hundred or two. */
enum {
    SL_MAX_WALK_WORK = 1 << 20,  /* Past it a walk ends with SL_WALK_LIMIT. */
    SL_MAX_QUERY_WORK = 1 << 28, /* Past it the query is refused. */
};

typedef enum sl_footing {
    SL_FOOTING_FIRM,
    SL_FOOTING_FORBIDDEN, /* By its surface. */
    SL_FOOTING_STEEP,     /* Past the slope limit. */
    SL_FOOTING_SHEER,     /* A wall that leans a little. */
} sl_footing;

/* A straight line as seen from above. In its frame x is the distance along it, y is to its left,
 * and z is the height. */
typedef struct sl_line {
    sl_vec3 origin;    /* In plan; z is the height of the feet there. */
    sl_vec3 direction; /* Level, and of unit length. */
    double length;
} sl_line;

/* The part of the line that one ground triangle lies under. */
typedef struct sl_span {
    double first, last;             /* May be empty. */
    double loose_first, loose_last; /* With the fringe, which closes cracks. */
    double height, rise;            /* At the line's origin, and for each unit along it. */
    double give;                    /* How far heights in the fringe can be off. */
    int32_t face;
    sl_footing footing;
} sl_span;

static inline double sl_span_height(const sl_span *span, double distance) {
    return span->height + span->rise * distance;
}

/* The same, except that a sheer face does not go on rising or falling past its edge. */
static inline double sl_span_footing_height(const sl_span *span, double distance) {
    return sl_span_height(span, span->footing == SL_FOOTING_SHEER ? sl_min(distance, span->last)
                                                                  : distance);
}

/* A triangle that blocks movement, in the line's frame. */
typedef struct sl_obstacle {
    sl_vec3 corners[3];
    double first, last; /* Along the line. */
    double aside;       /* Its distance from the endless line, or less than 0 if it crosses that. */
    int32_t face;
    bool climbable; /* Found to be a stair or ramp, which the radius is not kept from. */
} sl_obstacle;

/* A piece of the way that was walked on one triangle. */
typedef struct sl_leg {
    double from, to;
    sl_span span;
} sl_leg;

/* What lies near one piece of a line, and the legs walked on the line so far. */
typedef struct sl_strip {
    sl_line line;
    double radius;
    double first, last;   /* The piece. */
    double level, leeway; /* It holds while the feet stay this near that height. */
    double reach;         /* The length to try for the next piece. */
    SL_ARRAY(sl_span) spans;
    SL_ARRAY(sl_obstacle) obstacles;
    SL_ARRAY(sl_leg) legs;
} sl_strip;

typedef SL_ARRAY(sl_floor) sl_floor_list;

struct sl_walking {
    sl_strip way;
    sl_strip scout; /* For trying whether what the radius touches can be climbed. */
    sl_marks ignored_objects;
    SL_ARRAY(uint64_t) ignored_movers; /* Ascending. */
    SL_ARRAY(float) points;            /* Triples: paths, or probes. */
    sl_floor_list floors;
};

/* The scratch's own. NULL when memory ran out. */
sl_walking *sl_walking_of(sl_scratch *scratch);

typedef struct sl_walker {
    const sl_world *world;
    sl_scratch *scratch;
    const sl_walk_query *query;
    sl_ground_rules rules;
    sl_plan_axes axes;
    double drop;

    /* These belong to one item. */
    int32_t body_object;
    const uint64_t *body_mover; /* May be NULL. */
    /* The gap kept from walls: 4 float steps, or a tenth of the world's tolerance. */
    double skin;
    double fringe;     /* How far past its edges a floor carries. */
    double allowance;  /* In comparing heights with the step and the drop. */
    bool is_on_fringe; /* Where it last stood. */
    uint64_t work;
    size_t first_point; /* Of its path, in walking->points. */
    sl_memory memory;
    bool out_of_memory;
} sl_walker;

static inline bool sl_walker_is_spent(const sl_walker *walker) {
    return walker->work > SL_MAX_WALK_WORK || walker->out_of_memory;
}

/* The body's ends, above the feet. */
static inline double sl_walker_knee(const sl_walker *walker) {
    return walker->query->step + walker->allowance;
}

static inline double sl_walker_head(const sl_walker *walker) {
    return sl_max(walker->query->height - walker->skin, sl_walker_knee(walker) + walker->skin);
}

typedef struct sl_walk_end {
    sl_walk_status status;
    float point[3];
    int32_t face;   /* Stood on. */
    int32_t cause;  /* The face that stopped it, or SL_NONE. */
    sl_vec3 normal; /* In plan. */
} sl_walk_end;

/* From a valid start toward a valid target, in a world without FF7's rules. */
sl_walk_end sl_walker_go(sl_walker *walker, const float start[3], const float target[3]);

/* Adds to the item's path, if the query wants paths. Points in a straight line are merged. */
void sl_walker_pass(sl_walker *walker, const float point[3]);

sl_status sl_check_work(uint64_t work, sl_error *error);

#endif
