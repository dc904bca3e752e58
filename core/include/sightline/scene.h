/* A scene: the plain description that a world is built from.
 *
 * It only points at the caller's memory, which sl_world_create validates and copies. Zero is a
 * useful default for every field except a system's parent. Strings may be NULL.
 *
 * Each part has a `source`, such as "dock.obj:41", which begins any message about it, and a
 * `placement`: NULL, or three rows of four doubles that take (x, y, z, 1) to the system's space.
 * A placement that mirrors keeps the front of each face in front. */
#ifndef SIGHTLINE_SCENE_H
#define SIGHTLINE_SCENE_H

#include <sightline/description.h>

enum {
    /* Objects with the same triangles, surfaces and translucency share one stored mesh, unless a
     * copy for each would add no more than this many triangles to the world. */
    SL_MAX_COPIED_TRIANGLES = 1 << 18
};

/* A scene beyond one of these is refused with SL_LIMIT. */
enum {
    SL_MAX_TRIANGLES = 1 << 26, /* That are stored, so a shared mesh counts once. */
    SL_MAX_SAMPLES = 1 << 29,   /* In one height field. */
    SL_MAX_OBJECTS = 1 << 22,
    SL_MAX_CLUSTERS = 1 << 20,
    SL_MAX_PORTALS = 1 << 22,
    SL_MAX_SYSTEMS = 1 << 16,
    SL_MAX_SURFACES = 1 << 16,
    SL_MAX_CLUSTER_FACES = 1024, /* Planes, or triangles of its mesh. */
    SL_MAX_PORTAL_VERTICES = 256,
    SL_MAX_BRUSH_PLANES = 1 << 24, /* In all, and as many brushes. */
    SL_MAX_NAME_BYTES = 1024,
    SL_MAX_VOLUMES = 1 << 20,
    SL_MAX_VOLUME_TRIANGLES = 1 << 24, /* Of all volumes, once they are closed. */
    /* Of all names and values, with SL_BYTES_PER_KEY for each. Parts with the same keys count once.
     */
    SL_MAX_KEY_BYTES = 1 << 25,
    SL_BYTES_PER_KEY = 16,
};

#define SL_DEFAULT_TOLERANCE 0.005F

typedef struct sl_mesh {
    const float *vertices; /* x, y, z triples. Only those that a triangle uses are read. */
    size_t vertex_count;
    const uint32_t *indices; /* Three for each triangle. NULL: the vertices in order. */
    size_t triangle_count;
    bool clockwise; /* Seen from the front. The default is anticlockwise. */
} sl_mesh;

/* A grid of heights, which is stored as it is given and stands for two triangles in each cell. The
 * first sample is over the origin, and columns run along +X. Rows run along +Z with Y up, and along
 * -Y with Z up. A cell is split from its first sample to the opposite one. The triangles are
 * numbered cell by cell, without the holes, and a cell's first is on the side of the next row. */
typedef struct sl_height_field {
    size_t columns, rows; /* Of samples. At least 2 each. */
    /* Row by row. Give one of the two. A float that is NaN is a hole. */
    const uint16_t *samples;
    const float *float_samples;
    double spacing[2]; /* Between columns, and between rows. */
    double scale;      /* What each sample is multiplied by. */
    /* Either may be NULL, or has a byte for each sample or cell, which is not 0 for a hole. A
     * sample that is a hole takes with it the triangles that touch it. */
    const uint8_t *sample_holes;
    const uint8_t *cell_holes;
} sl_height_field;

typedef struct sl_system {
    const char *name;
    const char *source;
    const double *placement; /* To the world's space, whatever the parent. */
    int32_t parent;          /* Another system, or SL_OUTDOORS. */
} sl_system;

/* A convex volume, given by planes or else by a mesh of any winding. */
typedef struct sl_cluster {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system;
    uint32_t flags;       /* sl_cluster_flag */
    const double *planes; /* a, b, c, d each. Inside, ax + by + cz + d is negative. */
    size_t plane_count;
    sl_mesh mesh;
} sl_cluster;

/* A flat convex polygon that lies in exactly two clusters of its system. */
typedef struct sl_portal {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system;
    uint32_t flags; /* sl_portal_flag */
    sl_mesh mesh;   /* With no triangles, the vertices are the outline in order. */

    /* If set, `clusters` are taken on trust and the shape is not tested. Such a portal may have
     * SL_NONE on a side, or no area; it then leads nowhere. */
    bool clusters_stated;
    int32_t clusters[2];
} sl_portal;

/* Convex solids that fill an object. Where its faces overlap or some are left out, as in a Quake
 * map, only these can tell what is inside it. Snap and random points put no body there. */
typedef struct sl_brushes {
    size_t count;
    const float *bounds;          /* For each, the least x, y and z, and then the greatest. */
    const uint32_t *plane_counts; /* For each. */
    const double *planes;         /* Of all, end to end, and as a cluster's. */
    size_t plane_count;
} sl_brushes;

typedef struct sl_object {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system;  /* Or SL_OUTDOORS. */
    uint32_t flags;  /* sl_object_flag. With none, it is a marker. */
    uint32_t layers; /* 0 means the first layer. */
    sl_mesh mesh;
    sl_box box;               /* Read only when the mesh has no triangles. */
    const uint16_t *surfaces; /* One for each triangle. NULL: `surface` for all. */
    uint16_t surface;
    const int32_t *clusters; /* Clusters that it belongs to, besides those that it overlaps. */
    size_t cluster_count;
    /* Ties it, as ground, to a system or to SL_OUTDOORS: a mover standing over it is put there. */
    sl_optional_index ground_of;
    /* NULL, or for each triangle 1 where it is translucent, in an object that is otherwise opaque.
     */
    const uint8_t *translucent;
    const sl_key *keys;
    size_t key_count;
    sl_brushes brushes;
    /* If not NULL, it takes the place of the mesh. Objects that point to the same one share it. */
    const sl_height_field *height_field;
} sl_object;

/* A liquid or a trigger. It blocks nothing. A closed mesh, of any shape and winding, holds what is
 * inside it. An open one is a liquid's surface, and holds what is under it. A flat trigger holds
 * nothing, but can be touched. */
typedef struct sl_volume {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system;      /* Or SL_OUTDOORS. It only places the volume. */
    sl_volume_kind kind; /* 0 means a trigger. */
    sl_mesh mesh;
    /* How far an open mesh reaches below its lowest point, in the world's units. With 0, a liquid
     * has no bottom. */
    float depth;
    const float *target; /* NULL, or the point that it leads to, which is placed with it. */
    const sl_key *keys;
    size_t key_count;
} sl_volume;

typedef struct sl_scene {
    const char *source; /* Begins messages about the scene as a whole. */
    sl_axis up;
    /* How far outside a cluster still counts as inside. 0 means SL_DEFAULT_TOLERANCE. It is never
     * less than 4 float steps at the cluster's largest coordinate. */
    float tolerance;

    const sl_system *systems; /* With none, there is a system 0, "main", placed outdoors. */
    size_t system_count;
    const sl_cluster *clusters;
    size_t cluster_count;
    const sl_portal *portals;
    size_t portal_count;
    const sl_object *objects;
    size_t object_count;
    const sl_tfrag_block *tfrag_blocks; /* With none, tfrags are cut from the triangles. */
    size_t tfrag_block_count;
    const sl_billboard_set *billboard_sets;
    size_t billboard_set_count;
    const char *const *surface_names; /* With none, there is a surface 0, "default". */
    size_t surface_count;
    const char *layer_names[SL_LAYER_COUNT]; /* By bit. */

    const char *const *warnings; /* A reader's warnings, passed on to the world's description. */
    size_t warning_count;

    sl_ff7_scene ff7;

    const sl_volume *volumes;
    size_t volume_count;

    float step; /* For walkers and characters that are given none, such as a navigation mesh's
                   climb. */
} sl_scene;

#endif
