/* What the formats with trees of nodes share. Each node with a mesh is one part, whose role its
 * name gives. A mesh that several nodes use is stored once. */
#ifndef SL_NODES_H
#define SL_NODES_H

#include "faces.h"
#include "math/placement.h"

#include <jansson.h>

enum {
    SL_MAX_MESH_FILE_MEBIBYTES = 2048,
    SL_MAX_NODE_DEPTH = 256,
    SL_MAX_VERTICES = 3 * SL_MAX_TRIANGLES,
};

typedef struct sl_node_mesh {
    sl_mesh mesh;
    const uint16_t *surfaces;
    const uint8_t *translucent;
} sl_node_mesh;

typedef struct sl_node_material {
    uint16_t surface;
    bool translucent;
} sl_node_material;

/* Starts as zeros and a draft. */
typedef struct sl_nodes {
    sl_draft *draft;
    sl_vertices vertices; /* These two are the mesh in the making. */
    sl_faces faces;
    SL_ARRAY(sl_node_mesh) meshes;
    sl_names mesh_keys;
    SL_ARRAY(char) key;
    size_t node_count, vertex_count, triangle_count;
} sl_nodes;

/* Counts a node at that depth. False beyond a limit, and after any other failure. */
bool sl_nodes_enter(sl_nodes *nodes, int depth);

/* A child's placement in the world. */
sl_placement sl_nodes_place(const sl_placement *parent, sl_placement own);

/* From a matrix of four columns of four. */
static inline sl_placement sl_nodes_from_columns(const double *m) {
    return (sl_placement){
        {m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]}};
}

/* A turn about an axis of any length, anticlockwise as seen from its tip. */
sl_placement sl_nodes_rotation(sl_vec3 axis, double degrees);

/* A mesh's key is a run of numbers that tells it from every other. Add them, and look the mesh up.
 * If it is new, add its vertices and faces, and keep it. */

void sl_nodes_add_key(sl_nodes *nodes, uint64_t number);

bool sl_nodes_find_mesh(sl_nodes *nodes, sl_node_mesh *mesh);

/* Returns the index that the next vertex will have, after checking that so many more are allowed.
 */
uint32_t sl_nodes_expect_vertices(sl_nodes *nodes, size_t count);

/* Points and lines are left out. The corners must be vertices of the mesh. */
void sl_nodes_add_face(sl_nodes *nodes, const uint32_t *corners, size_t count,
                       sl_node_material material);

sl_node_mesh sl_nodes_keep_mesh(sl_nodes *nodes);

/* The corners of a strip's triangle, as places in the strip. Every other one is turned over. */
static inline size_t sl_strip_corner(size_t triangle, size_t corner) {
    return triangle + (triangle % 2 && corner < 2 ? 1 - corner : corner);
}

/* Its name, which may be NULL, gives its surface. */
sl_node_material sl_nodes_material(sl_nodes *nodes, const char *name, bool translucent);

/* With no name, the part is a solid named after the file. The placement and extras may be NULL. */
void sl_nodes_add_part(sl_nodes *nodes, const char *name, const sl_placement *placement,
                       sl_node_mesh mesh, const json_t *extras);

/* Takes the up axis that the file declares: 0 for X, 1 for Y or 2 for Z. Unless it is +Y or +Z,
 * the parts that are added from now on are turned so that it is +Y. */
void sl_nodes_declare_up(sl_nodes *nodes, int axis, bool negative);

/* Reports a file that gave no parts, and frees what the draft has not kept. */
void sl_nodes_finish(sl_nodes *nodes);

#endif
