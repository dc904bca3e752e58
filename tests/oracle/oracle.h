/* A plain, slow reference for each query. It reads a scene itself, shares no geometry code with the
 * core, and has no index: every query looks at everything. */
#ifndef ORACLE_H
#define ORACLE_H

#include <sightline/queries.h>
#include <sightline/scene.h>

typedef struct oracle_triangle {
    float vertices[3][3];
    sl_box bounds;
    int32_t object; /* SL_NONE in a door. */
    int32_t door;   /* SL_NONE in an object. */
    int32_t surface;
    uint32_t flags;
    uint32_t layers;
} oracle_triangle;

typedef struct oracle_point {
    double x, y, z;
} oracle_point;

typedef struct oracle_portal {
    oracle_point *corners;
    size_t corner_count;
    int32_t clusters[2];
} oracle_portal;

/* Indices, for one cluster or the outdoors. */
typedef struct oracle_list {
    int32_t *items;
    size_t count;
} oracle_list;

/* Clusters must be given by planes and portals by outlines, with no placements, and every system
 * must stand outdoors. The scene must outlive the oracle. */
typedef struct oracle {
    const sl_scene *scene;
    oracle_triangle *triangles; /* The objects' in order, then the doors'. */
    size_t triangle_count;
    oracle_portal *portals;
    sl_box *object_bounds;
    /* By cluster plus one, so that the outdoors is first. */
    oracle_list *portals_of;
    oracle_list *objects_of; /* Each object counts as the point at its centre. */
} oracle;

oracle oracle_create(const sl_scene *scene);
void oracle_destroy(oracle *reference);

double oracle_tolerance(const oracle *reference);

bool oracle_holds(const oracle *reference, int32_t cluster, oracle_point point);

/* 4 float steps at that size. */
double oracle_slack(double size);

bool oracle_is_valid(const float point[3]);

/* Sight. `shut` is NULL, or has a flag for each portal. */

typedef struct oracle_hit {
    sl_sight_status status;
    float fraction;
    const oracle_triangle *triangle;
    bool from_front;
} oracle_hit;

oracle_hit oracle_sight(const oracle *reference, const float from[3], const float to[3],
                        uint32_t layers, const bool *shut);

/* The unit normal at the front. */
oracle_point oracle_normal(const oracle_triangle *triangle);

/* Ground. */

typedef struct oracle_floor {
    float height;
    int32_t triangle;
} oracle_floor;

enum {
    ORACLE_MAX_FLOORS = 1024
};

/* Writes the floors that the query picks at a valid point, and returns their number. */
size_t oracle_ground(const oracle *reference, const sl_ground_query *query, const float point[3],
                     oracle_floor floors[ORACLE_MAX_FLOORS]);

/* Visibility. */

/* A perspective camera, spelled out. */
typedef struct oracle_camera {
    oracle_point eye, forward, right, up;
    double half_width, half_height; /* At a depth of 1. */
    double near, far;
    double crack; /* The walk ignores what is left of a portal when it is thinner than this. */
} oracle_camera;

/* The camera's up, or else the world's, must not be parallel to its forward. */
oracle_camera oracle_camera_from(const sl_camera *camera, sl_axis up);

/* The direction through a point of the screen, which runs from -1 to 1. */
oracle_point oracle_direction(const oracle_camera *camera, double x, double y);

/* Flags that the caller zeroes, and that the functions below only ever set. */
typedef struct oracle_seen {
    bool *clusters; /* By cluster plus one. */
    bool *objects;  /* May be NULL. */
    uint64_t visits;
} oracle_seen;

enum {
    ORACLE_MAX_STARTS = 32
};

/* Writes the clusters that hold the eye, or else SL_OUTDOORS, and returns their number. */
size_t oracle_start(const oracle *reference, oracle_point eye, int32_t clusters[ORACLE_MAX_STARTS]);

/* NeL's walk from one of them: every path, with exact clipping. It allocates nothing. */
void oracle_traverse(const oracle *reference, const oracle_camera *camera, int32_t start,
                     const bool *shut, oracle_seen *seen);

/* The same from each start. An all-round camera is the six faces of a cube, and has no range. */
void oracle_look(const oracle *reference, const sl_camera *camera, double crack,
                 const int32_t *starts, size_t start_count, const bool *shut, oracle_seen *seen);

/* The clusters that one ray reaches through portals. */
void oracle_trace(const oracle *reference, oracle_point eye, oracle_point direction, int32_t start,
                  oracle_seen *seen);

/* Clip. */

typedef struct oracle_clip_rules {
    oracle_camera camera;
    double draw_distance, guard_band, lod_base;
} oracle_clip_rules;

/* The draw mode, or 0 if culled. `margin` gets the least distance by which any comparison was
 * decided. */
int oracle_clip(const oracle_clip_rules *rules, const float sphere[4], const float corners[24],
                double *margin);

#endif
