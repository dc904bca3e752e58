/* One walker on its way, and the working memory for it. */
#ifndef SL_QUERIES_CHARACTER_WALKER_H
#define SL_QUERIES_CHARACTER_WALKER_H

#include "collide/overlap.h"
#include "collide/pairs.h"
#include "queries/character/enclosures.h"
#include "queries/character/footing.h"
#include "queries/memory.h"

enum {
    /* Steps of work, of which a move that meets something takes a few hundred. Past it a walk ends
     * with SL_WALK_LIMIT. */
    SL_MAX_WALK_WORK = 1 << 20,
    /* A face of a shared mesh takes about four times the steps to find. This allows for that, so
     * that a walk which ends in the flattened world ends in the shared one too. */
    SL_MAX_SHARED_WALK_WORK = 8 * SL_MAX_WALK_WORK,
    SL_BLOCK_FACES = 64, /* A word has a bit for each. */
};

/* A straight line as seen from above. In its frame x is the distance along it, y is to its left,
 * and z is the height. */
typedef struct sl_line {
    sl_vec3 origin;    /* In plan; z is the height of the feet there. */
    sl_vec3 direction; /* Level, and of unit length. */
    double length;
} sl_line;

/* The part of the line that one ground triangle lies under. */
typedef struct sl_span {
    double first, last;               /* May be empty. */
    double padded_first, padded_last; /* With the edge margin, which closes cracks. */
    double height, rise;              /* At the line's origin, and for each unit along it. */
    double height_error; /* How much its plane can rise or fall within the edge margin. */
    sl_face face;
    sl_footing footing;
    bool is_bridge; /* It lies over a narrow gap, and the face is at one side of that. */
} sl_span;

static inline double sl_span_height(const sl_span *span, double distance) {
    return span->height + span->rise * distance;
}

static inline bool sl_span_covers(const sl_span *span, double distance) {
    return span->first <= distance && distance < span->last;
}

/* The same as its height, except that a wall does not go on rising or falling past its edge. */
static inline double sl_span_footing_height(const sl_span *span, double distance) {
    return sl_span_height(span, span->footing == SL_FOOTING_WALL ? sl_min(distance, span->last)
                                                                 : distance);
}

/* Triangles in a line's frame, as rows: by axis, and then by corner. */
typedef struct sl_corner_block {
    double x[3][SL_BLOCK_FACES], y[3][SL_BLOCK_FACES], z[3][SL_BLOCK_FACES];
} sl_corner_block;

/* A triangle that blocks movement. */
typedef struct sl_obstacle {
    sl_face face;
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
    double first, last;         /* The piece. */
    double level, height_range; /* It is complete for feet within that range of that level. */
    double reach;               /* The length to try for the next piece. */
    SL_ARRAY(sl_span) spans;
    SL_ARRAY(sl_obstacle) obstacles;
    SL_ARRAY(sl_corner_block) corners; /* Of the obstacles. */
    SL_ARRAY(sl_leg) legs;
} sl_strip;

/* In a line's frame, with the ground to its left. */
typedef struct sl_ground_edge {
    sl_vec3 from, to;
    sl_face face;
} sl_ground_edge;

typedef SL_ARRAY(sl_ground_edge) sl_ground_edges;

/* Faces from which a strip takes its own. One that the walker's filter refuses has no flags. */
typedef struct sl_face_block {
    size_t count;
    sl_triangle triangles[SL_BLOCK_FACES];
    sl_face faces[SL_BLOCK_FACES];
    uint32_t flags[SL_BLOCK_FACES];
} sl_face_block;

typedef struct sl_walk_workspace {
    sl_face_pairs pairs;
    sl_face_block around;
    sl_strip way;
    sl_strip trial;        /* For sl_course_try. */
    sl_ground_edges edges; /* Around a gap. */
    SL_ARRAY(uint64_t) edge_keys;
    sl_enclosures enclosures;
    SL_ARRAY(float) points; /* Triples, of all the paths. */
} sl_walk_workspace;

/* A walker keeps out of these liquids where they are deeper than this. */
typedef struct sl_liquid_limit {
    uint32_t kinds;
    double depth;
    double held_from; /* Along the present line. Over 0 if it began that past the limit. */
} sl_liquid_limit;

typedef struct sl_walker {
    const sl_context *context;
    sl_work *work;
    sl_walk_workspace *workspace;
    const sl_walk_query *query;
    sl_ground_rules rules;
    sl_plan_axes axes;
    double drop;
    sl_filter filter; /* For ground and obstacles. Its first bodies are the item's. */

    sl_liquid_limit liquid_limits[2];
    int liquid_limit_count;
    double least_skin, least_edge_margin;
    float world_size;    /* The largest coordinate of its bounds. */
    uint64_t first_step; /* The count of work at the query's start. */

    /* These belong to one item. */
    /* The gap kept from walls: 4 float steps, or a tenth of the world's tolerance. */
    double skin;
    double edge_margin;      /* How far past its edges a floor carries: half the tolerance. */
    double height_tolerance; /* In comparing heights with the step and the drop. */
    bool has_ducked;         /* It started under something lower than its head. */
    bool has_risen;          /* It stood on one floor at the start, and stepped up onto another. */
    bool is_stranded; /* It started far from walkable ground on a steep face, so it may go down. */
    uint64_t last_step; /* The count of work at which it must stop. */
    size_t first_point; /* Of its path, in workspace->points. */
    sl_box searched;    /* workspace->around has every face that touches this. */
    bool is_crowded;    /* The faces around it were too many for a block. */
    sl_memory memory;
    bool out_of_memory;
} sl_walker;

/* The rounding at coordinates of one size, for a walker that heads for those of another. A target
 * far beyond the world is only a direction, and must not coarsen the walk. */
static inline double sl_slack_toward(const sl_walker *walker, float size, float far) {
    return sl_rounding_slack(sl_maxf(size, sl_minf(far, sl_maxf(walker->world_size, 2 * size))));
}

static inline double sl_walk_slack(const sl_walker *walker, const float start[3],
                                   const float target[3]) {
    float far = sl_maxf(fabsf(target[walker->axes.across]), fabsf(target[walker->axes.along]));
    return sl_slack_toward(walker, sl_point_size(start), far);
}

static inline void sl_walker_set_margins(sl_walker *walker, double slack) {
    walker->skin = sl_max(walker->least_skin, slack);
    walker->edge_margin = sl_max(walker->least_edge_margin, 2 * slack);
    walker->height_tolerance = 2 * walker->edge_margin;
}

static inline bool sl_walker_must_stop(const sl_walker *walker) {
    return walker->work->steps > walker->last_step || walker->out_of_memory ||
           sl_work_is_stopped(walker->work);
}

static inline bool sl_walker_remembers(const sl_walker *walker) {
    return walker->query->remember || walker->query->memories;
}

static inline void sl_walker_renew_work(sl_walker *walker) {
    bool shares = walker->context->world->fixed.count > 0;
    walker->last_step = walker->work->steps + (shares ? SL_MAX_SHARED_WALK_WORK : SL_MAX_WALK_WORK);
}

static inline void sl_walker_add_work(const sl_walker *walker, uint64_t steps) {
    sl_work_add(walker->work, steps);
}

/* As sl_overlap_box, for the ground that counts. */
static inline bool sl_walker_overlap_ground(const sl_walker *walker, sl_box box, sl_visitor *visit,
                                            void *data) {
    sl_filter ground = walker->filter;
    ground.flags = SL_OBJECT_GROUND;
    ground.shut_doors = NULL;
    return sl_overlap_box(walker->context, &ground, box, visit, data);
}

/* For ground with that normal, in plan, which need not be of unit length. */
static inline sl_footing sl_walker_footing(const sl_walker *walker, sl_vec3 normal,
                                           int32_t surface) {
    return sl_footing_on(&walker->rules, normal, surface);
}

/* The bottom and top of the body, above the feet. */
static inline double sl_walker_knee(const sl_walker *walker) {
    return walker->query->step + walker->height_tolerance;
}

static inline double sl_walker_head(const sl_walker *walker) {
    return sl_max(walker->query->height - walker->skin, sl_walker_knee(walker) + walker->skin);
}

typedef struct sl_walk_end {
    sl_walk_status status;
    float point[3];
    sl_face face;   /* Stood on. */
    sl_face cause;  /* The face that stopped it, if any. */
    sl_vec3 normal; /* In plan. */
} sl_walk_end;

/* The end of a walker that stands on nothing. */
static inline sl_walk_end sl_walk_end_at(sl_walk_status status, const float point[3]) {
    return (sl_walk_end){status, {point[0], point[1], point[2]}, SL_NO_FACE, SL_NO_FACE, {0, 0, 0}};
}

/* From a valid start toward a valid target. */
sl_walk_end sl_walker_go(sl_walker *walker, const float start[3], const float target[3]);

/* Readies the walker for work other than a walk, within a distance of a point in plan. Only the
 * query's limit on work applies to that. */
void sl_walker_reset_at(sl_walker *walker, sl_vec3 point, double distance);

/* Adds to the item's path, if the query wants paths. Points in a straight line are merged. */
void sl_walker_add_path_point(sl_walker *walker, const float point[3]);

#endif
