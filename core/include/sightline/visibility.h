/* Visibility through clusters and portals. Triangles hide nothing here. */
#ifndef SIGHTLINE_VISIBILITY_H
#define SIGHTLINE_VISIBILITY_H

#include <sightline/camera.h>
#include <sightline/selection.h>

typedef struct sl_visible_query {
    sl_camera camera;
    sl_optional_index system; /* Where to start, or SL_OUTDOORS. Default: the innermost system. */
    sl_optional_mask layers;  /* Default all. */
    sl_doors shut;            /* Besides those that the instance has shut. */
} sl_visible_query;

/* Each list is ascending and has no repeats. Lists of clusters may begin with SL_OUTDOORS. */
typedef struct sl_visible_result {
    const int32_t *objects;
    size_t object_count;
    const int32_t *clusters;
    size_t cluster_count;
    const int32_t *start_clusters;
    size_t start_cluster_count;
    bool widened; /* Views were merged, so the lists may hold extras. They never lack anything. */
    const uint64_t *movers;
    size_t mover_count;
} sl_visible_result;

/* Many views at once. */

typedef struct sl_views_query {
    sl_cameras cameras;
    const int32_t *systems;        /* NULL, or for each camera as above, or SL_AUTOMATIC. */
    sl_optional_mask layers;       /* Default all. */
    const uint32_t *camera_layers; /* NULL, or a mask for each camera, which narrows `layers`. */
    sl_doors shut;
    bool clusters; /* Also list the clusters reached. */
} sl_views_query;

typedef enum sl_view_status {
    SL_VIEW_EXACT = 0,
    SL_VIEW_WIDENED = 1,
    SL_VIEW_INVALID = 2, /* The camera's own entries make no camera. Its lists are empty. */
} sl_view_status;

/* View i has the objects from first_objects[i] up to first_objects[i + 1], ascending, and its
 * movers likewise. */
typedef struct sl_object_lists {
    const uint32_t *first_objects;
    const int32_t *objects;
    const uint32_t *first_movers;
    const uint64_t *movers;
} sl_object_lists;

typedef struct sl_views_result {
    size_t count;
    const uint8_t *statuses; /* sl_view_status */
    sl_object_lists seen;
    const uint32_t *first_clusters;
    const int32_t *clusters;
} sl_views_result;

/* Why one object is visible or not. */

typedef struct sl_explain_query {
    sl_visible_query view;
    int32_t object; /* Or SL_MOVER. */
    uint64_t mover;

    /* These are as in sl_interest_query, for a viewer at the camera's eye. */
    float margin;
    float lookahead;
    float velocity[3];
    sl_objects viewer; /* At most one mover: its own body. */
} sl_explain_query;

typedef enum sl_verdict {
    SL_VERDICT_VISIBLE = 0,
    SL_VERDICT_HIDDEN = 1,       /* It is flagged as hidden, or has been removed. */
    SL_VERDICT_OTHER_LAYERS = 2, /* It has none of the query's layers. */
    SL_VERDICT_OUT_OF_VIEW = 3,  /* The camera would miss it with no walls at all. */
    SL_VERDICT_BESIDE_VIEW = 4,  /* Its cluster is reached, but by views that miss it. */
    /* The walk stops short of its clusters, and on the shortest way there: */
    SL_VERDICT_DOOR_SHUT = 5,
    SL_VERDICT_PORTAL_UNSEEN = 6,     /* The next portal is outside the views that come so far. */
    SL_VERDICT_PORTAL_FACES_AWAY = 7, /* The view came from the parent, to its back. */
    SL_VERDICT_NO_WAY = 8,            /* No portals or parent flags lead there. */
    /* The eye is in no cluster, so the view starts outdoors, and nothing leads there from it. */
    SL_VERDICT_EYE_IN_NO_CLUSTER = 9,
} sl_verdict;

typedef struct sl_explain_result {
    sl_verdict verdict;
    /* The chain from where the walk began to where it showed the object, missed it or stopped. Each
     * cluster comes with the portal that it was entered by: SL_NONE at the start, and between a
     * parent and its child. */
    size_t count;
    const int32_t *clusters;
    const int32_t *portals;
    int32_t stopping_portal; /* Or SL_NONE. */
    const int32_t *homes;    /* The clusters that the object belongs to, ascending. */
    size_t home_count;
    bool widened;

    /* For a mover: whether interest finds it hidden, and one of the things that hide it. These are
     * as the columns of a hit. */
    bool occluded;
    int32_t occluder_object;
    int32_t occluder_triangle;
    int32_t occluder_door;
    uint64_t occluder_mover;
} sl_explain_result;

/* Locate: where a mover at each point would be put, and the volumes there.
 *
 * Its system is the one tied to the highest ground at or under it, and else the innermost that
 * holds it. Its clusters are those of that system that hold it or, if none does, of the nearest
 * ancestor that has one. */

typedef struct sl_locate_query {
    const float *points;
    size_t count;
    /* For volumes alone: an upright capsule with its feet at the point. Default a point. */
    float radius;
    float height; /* At least twice the radius counts. */
} sl_locate_query;

typedef enum sl_locate_status {
    SL_LOCATE_BY_CLUSTER = 0, /* Or outdoors, for want of any. */
    SL_LOCATE_BY_GROUND = 1,
    SL_LOCATE_INVALID = 2,
} sl_locate_status;

typedef struct sl_locate_result {
    size_t count;
    const uint8_t *statuses; /* sl_locate_status */
    const int32_t *systems;  /* Or SL_OUTDOORS. */
    /* Point i is in those from first_clusters[i] up to first_clusters[i + 1], ascending. A point in
     * none has SL_OUTDOORS, and an invalid one has nothing. */
    const uint32_t *first_clusters;
    const int32_t *clusters;
    /* Likewise the volumes that hold point i, or that its body touches. */
    const uint32_t *first_volumes;
    const int32_t *volumes;
} sl_locate_result;

#endif
