/* Meshes, and their placements in the world. Everything that a query can collide with is a placed
 * mesh: the static geometry, each placement of a shared mesh, the doors, each movable object that
 * has moved, and each mover. */
#ifndef SL_MESH_H
#define SL_MESH_H

#include "accel/grid.h"
#include "accel/height_tree.h"
#include "accel/triangle_tree.h"
#include "math/placement.h"
#include "world/occluder_mesh.h"

#include <sightline/description.h>

#include <stdatomic.h>

enum {
    /* The static mesh has what blocks sight in a tree of its own, since most queries are of sight.
     * Other meshes use the first tree alone. */
    SL_SIGHT_TREE = 0,
    SL_OTHER_TREE = 1,
    SL_MESH_TREES = 2,
};

/* Triangles with their index. */
typedef struct sl_collision_mesh {
    sl_triangle *triangles;
    size_t triangle_count;
    const sl_height_tree *heights; /* A height field has this, and no triangles or trees. */
    const struct sl_tile *tile;    /* And it is placed only once, as this. */
    uint16_t *surfaces;            /* For each triangle. NULL if all have their placed mesh's. */
    /* In a flattened mesh, each triangle's object or portal. Otherwise NULL. */
    int32_t *owners;
    uint8_t *translucent; /* For each triangle, or NULL if none is. */
    sl_box bounds;
    double greatest_stretch; /* Of its fixed placements. 0 if it has none. */
    sl_triangle_tree trees[SL_MESH_TREES];
    sl_grid grid; /* Of the ground. Only the static mesh has one. */
    /* NULL until interest first needs it. */
    _Atomic(sl_occluder_mesh *) occluder_mesh;
} sl_collision_mesh;

/* In the mesh's own space. */
static inline sl_triangle sl_mesh_triangle(const sl_collision_mesh *mesh, int32_t triangle) {
    return mesh->heights
               ? sl_half_cell_triangle(mesh->heights, sl_half_cell_of(mesh->heights, triangle))
               : mesh->triangles[triangle];
}

static inline bool sl_mesh_is_translucent(const sl_collision_mesh *mesh, int32_t triangle) {
    return mesh->translucent && mesh->translucent[triangle];
}

static inline const sl_occluder_mesh *sl_occluders_of(const sl_collision_mesh *mesh) {
    return atomic_load_explicit(&mesh->occluder_mesh, memory_order_acquire);
}

/* In the order that settles ties, except that the first two count as one. */
typedef enum sl_placed_kind {
    SL_PLACED_STATIC, /* Flattened: the objects as loaded, in world space. */
    SL_PLACED_FIXED,  /* An object as loaded, whose mesh is shared or is a height field. */
    SL_PLACED_OBJECT,
    SL_PLACED_MOVER,
    SL_PLACED_DOORS, /* Flattened. */
} sl_placed_kind;

typedef struct sl_placed_mesh {
    const sl_collision_mesh *mesh;
    sl_placed_kind kind;

    /* The rest is unused in a flattened mesh. */
    uint32_t flags;
    uint32_t layers;
    int32_t object; /* SL_MOVER for a mover. */
    uint64_t id;
    sl_box bounds; /* In world space. */
    /* The world's number for the mesh's first triangle. SL_NONE for a box or a sphere, whose mesh
     * fills the unit cube, and is stretched to `box` before it is placed. */
    int64_t first_triangle;
    int32_t box_surface;
    sl_box box;
    bool mirrored;
    bool opaque;
    sl_axis up;
    sl_placement placement;
    /* From world space to the mesh's own. A row is not finite if that axis is scaled to nothing. */
    sl_placement inverse;
} sl_placed_mesh;

/* A bounding-volume tree whose leaves are placed meshes, each at the start of an array's item. */
typedef struct sl_placed_tree {
    const sl_bvh_node *nodes; /* NULL if it is empty. */
    const void *items;
    size_t item_bytes;
} sl_placed_tree;

static inline const sl_placed_mesh *sl_placed_tree_get(sl_placed_tree tree, int32_t leaf) {
    return (const void *)((const char *)tree.items + tree.item_bytes * (size_t)leaf);
}

/* A triangle, named by its placed mesh and its number there. It lasts until the instance changes.
 */
typedef struct sl_face {
    const sl_placed_mesh *placed;
    int32_t triangle; /* SL_NONE for no face, and `placed` then means nothing. */
} sl_face;

#define SL_NO_FACE ((sl_face){NULL, SL_NONE})

/* A column of faces. A mesh means nothing where the triangle is SL_NONE. */
typedef struct sl_face_column {
    const sl_placed_mesh **meshes;
    int32_t *triangles;
} sl_face_column;

static inline sl_face sl_face_column_get(sl_face_column column, size_t index) {
    return (sl_face){column.meshes[index], column.triangles[index]};
}

static inline void sl_face_column_set(sl_face_column column, size_t index, sl_face face) {
    column.meshes[index] = face.placed;
    column.triangles[index] = face.triangle;
}

static inline bool sl_face_equals(sl_face a, sl_face b) {
    return a.triangle == b.triangle && (a.triangle == SL_NONE || a.placed == b.placed);
}

/* Whether it is on a mover, or on an object that has moved. */
static inline bool sl_face_has_moved(sl_face face) {
    return face.triangle != SL_NONE &&
           (face.placed->kind == SL_PLACED_OBJECT || face.placed->kind == SL_PLACED_MOVER);
}

/* SL_MOVER on a mover. The face must not be a door's. */
static inline int32_t sl_face_object(sl_face face) {
    return face.placed->kind == SL_PLACED_STATIC ? face.placed->mesh->owners[face.triangle]
                                                 : face.placed->object;
}

/* The order that settles ties: by kind, then objects by index and movers by id, then by number. */
static inline bool sl_face_precedes(sl_face a, sl_face b) {
    if (a.placed == b.placed) {
        return a.triangle < b.triangle;
    }
    if (a.placed->kind <= SL_PLACED_FIXED && b.placed->kind <= SL_PLACED_FIXED) {
        return sl_face_object(a) < sl_face_object(b);
    }
    if (a.placed->kind != b.placed->kind) {
        return a.placed->kind < b.placed->kind;
    }
    return a.placed->object != b.placed->object ? a.placed->object < b.placed->object
                                                : a.placed->id < b.placed->id;
}

/* Each vertex is placed in doubles and rounded to floats. Every answer is defined on the result. */
sl_triangle sl_place_triangle(const sl_placed_mesh *placed, int32_t triangle);

/* The same, but a two-sided triangle is not turned to face up, so a solid keeps its inside. */
sl_triangle sl_place_triangle_as_wound(const sl_placed_mesh *placed, int32_t triangle);

/* In world space. */
static inline sl_triangle sl_face_triangle(sl_face face) {
    const sl_collision_mesh *mesh = face.placed->mesh;
    return mesh->owners ? mesh->triangles[face.triangle]
                        : sl_place_triangle(face.placed, face.triangle);
}

/* SL_NONE on a door, and on a box that was given none. */
static inline int32_t sl_face_surface(sl_face face) {
    const uint16_t *surfaces = face.placed->mesh->surfaces;
    return surfaces ? surfaces[face.triangle] : face.placed->box_surface;
}

/* Before it is placed. */
static inline const sl_box *sl_placed_mesh_own_bounds(const sl_placed_mesh *placed) {
    return placed->first_triangle == SL_NONE ? &placed->box : &placed->mesh->bounds;
}

/* Sets the placement, its inverse and the bounds. The rotation is a quaternion of length 1. */
void sl_placed_mesh_pose(sl_placed_mesh *placed, sl_vec3 position, const double rotation[4],
                         sl_vec3 scale);

/* The same for a mesh that has been posed, and keeps its rotation and scale. */
void sl_placed_mesh_move(sl_placed_mesh *placed, sl_vec3 position);

/* The placement, with a box's stretch included. It rounds differently from sl_place_triangle. */
sl_placement sl_placed_mesh_to_world(const sl_placed_mesh *placed);

#endif
