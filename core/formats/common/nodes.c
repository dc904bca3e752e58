#include "nodes.h"

#include "extras.h"
#include "roles.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_NODES = SL_MAX_OBJECTS,
    KEY_NUMBER_BYTES = 18, /* In hexadecimal, with a space and a NUL. */
};

bool sl_nodes_enter(sl_nodes *nodes, int depth) {
    sl_draft *draft = nodes->draft;
    if (depth > SL_MAX_NODE_DEPTH || ++nodes->node_count > MAX_NODES) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "a file may have at most %d nodes, nested %d deep, and none may contain itself",
                  MAX_NODES, SL_MAX_NODE_DEPTH);
    }
    return sl_ok(&draft->error);
}

/* A quarter turn in floats leaves tiny numbers where there should be zeros. They would tilt each
 * wall just enough to make it ground. */
static sl_placement without_rounding(sl_placement placement) {
    for (int column = 0; column < 3; column++) {
        double *axis = placement.rows + column;
        double rounding = 8 * FLT_EPSILON * sl_length((sl_vec3){axis[0], axis[4], axis[8]});
        for (int i = 0; i < 12; i += 4) {
            axis[i] = fabs(axis[i]) < rounding ? 0 : axis[i];
        }
    }
    return placement;
}

sl_placement sl_nodes_place(const sl_placement *parent, sl_placement own) {
    own = without_rounding(own);
    return without_rounding(sl_placement_compose(parent ? parent->rows : NULL, own.rows));
}

sl_placement sl_nodes_rotation(sl_vec3 axis, double degrees) {
    double half = degrees * SL_RADIANS_PER_DEGREE / 2;
    double length = sl_length(axis);
    sl_vec3 part = sl_scale(axis, length > 0 ? sin(half) / length : 0);
    const double quaternion[4] = {part.x, part.y, part.z, cos(half)};
    return sl_placement_from_parts((sl_vec3){0, 0, 0}, quaternion, (sl_vec3){1, 1, 1});
}

void sl_nodes_add_key(sl_nodes *nodes, uint64_t number) {
    if (sl_allocated(&nodes->draft->error,
                     SL_RESERVE(nodes->key, nodes->key.count + KEY_NUMBER_BYTES))) {
        nodes->key.count += (size_t)snprintf(nodes->key.items + nodes->key.count, KEY_NUMBER_BYTES,
                                             "%" PRIx64 " ", number);
    }
}

bool sl_nodes_find_mesh(sl_nodes *nodes, sl_node_mesh *mesh) {
    int32_t known = nodes->key.count ? sl_names_find(&nodes->mesh_keys, nodes->key.items) : SL_NONE;
    if (known == SL_NONE) {
        return false;
    }
    *mesh = nodes->meshes.items[known];
    nodes->key.count = 0;
    return true;
}

uint32_t sl_nodes_expect_vertices(sl_nodes *nodes, size_t count) {
    sl_draft *draft = nodes->draft;
    if (nodes->vertex_count + nodes->vertices.count / 3 + count > SL_MAX_VERTICES) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "a file may have at most %d vertices", SL_MAX_VERTICES);
    }
    return (uint32_t)(nodes->vertices.count / 3);
}

void sl_nodes_add_face(sl_nodes *nodes, const uint32_t *corners, size_t count,
                       sl_node_material material) {
    sl_draft *draft = nodes->draft;
    if (count < 3) {
        return;
    }
    nodes->triangle_count += count - 2;
    if (count > SL_MAX_FACE_CORNERS) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "a face may have at most %d corners", SL_MAX_FACE_CORNERS);
    } else if (nodes->triangle_count > SL_MAX_TRIANGLES) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "a world may have at most %d triangles", SL_MAX_TRIANGLES);
    } else if (sl_ok(&draft->error)) {
        size_t first = sl_faces_count(&nodes->faces);
        sl_faces_add(&draft->error, &nodes->faces, nodes->vertices.items, corners, count,
                     material.surface);
        if (material.translucent) {
            sl_faces_mark_translucent(&draft->error, &nodes->faces, first);
        }
    }
}

sl_node_mesh sl_nodes_keep_mesh(sl_nodes *nodes) {
    sl_draft *draft = nodes->draft;
    sl_node_mesh kept = {.translucent = sl_faces_keep_translucent(draft, &nodes->faces)};
    nodes->vertex_count += nodes->vertices.count / 3;
    kept.mesh = sl_faces_keep(draft, &nodes->vertices, &nodes->faces, &kept.surfaces);
    kept.mesh.clockwise = draft->options.clockwise;
    if (SL_APPEND(&draft->error, nodes->meshes, kept) && nodes->key.count > 0) {
        sl_names_set(&draft->error, &nodes->mesh_keys, nodes->key.items,
                     (int32_t)nodes->meshes.count - 1);
    }
    nodes->key.count = 0;
    return kept;
}

sl_node_material sl_nodes_material(sl_nodes *nodes, const char *name, bool translucent) {
    return (sl_node_material){
        sl_draft_surface(nodes->draft, name && *name ? name : SL_DEFAULT_NAME), translucent};
}

void sl_nodes_add_part(sl_nodes *nodes, const char *name, const sl_placement *placement,
                       sl_node_mesh mesh, const json_t *extras) {
    sl_draft *draft = nodes->draft;
    name = name ? name : "";
    sl_role role = sl_role_of(name).role;
    if (!sl_ok(&draft->error) || (mesh.mesh.triangle_count == 0 && role == SL_ROLE_SOLID)) {
        return;
    }
    sl_placement turned;
    if (draft->upright_turn) {
        turned = sl_placement_compose(draft->upright_turn, placement ? placement->rows : NULL);
        placement = &turned;
    }
    sl_object part = {
        .name = name,
        .source = *name ? sl_draft_text(draft, "%s: node \"%.100s\"", draft->scene.source, name)
                        : draft->scene.source,
        .placement = placement ? sl_draft_copy(draft, placement->rows, 12, sizeof(double)) : NULL,
        .mesh = mesh.mesh,
        .surfaces = mesh.surfaces,
        .translucent = mesh.translucent,
    };
    if (part.mesh.triangle_count == 0 && role != SL_ROLE_MARKER) {
        sl_draft_warn(draft, part.source, "has no faces, and is left out");
        return;
    }
    if (*name) {
        sl_role_add(draft, &part);
    } else {
        sl_role_add_unnamed(draft, &part);
    }
    if (sl_ok(&draft->error)) {
        sl_apply_extras(draft, part.source, role, extras);
    }
}

void sl_nodes_declare_up(sl_nodes *nodes, int axis, bool negative) {
    static const double turns[3][2][12] = {
        {{0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0}, {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0}},
        {[1] = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0}},
        {[1] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0}},
    };
    sl_draft *draft = nodes->draft;
    if (draft->options.up_stated) {
        return;
    }
    if (axis == 0 || negative) {
        draft->upright_turn = turns[axis][negative];
    } else {
        draft->scene.up = axis == 2 ? SL_AXIS_Z : SL_AXIS_Y;
    }
}

void sl_nodes_finish(sl_nodes *nodes) {
    sl_draft *draft = nodes->draft;
    if (draft->objects.count + draft->clusters.count + draft->portals.count == 0) {
        if (nodes->meshes.count == 0) {
            sl_report(&draft->error, SL_INVALID, draft->scene.source, "has no meshes in its scene");
        }
        sl_draft_warn(draft, draft->scene.source, "has no faces; points and lines are left out");
    }
    free(nodes->vertices.items);
    free(nodes->faces.indices.items);
    free(nodes->faces.surfaces.items);
    free(nodes->faces.translucent.items);
    free(nodes->meshes.items);
    free(nodes->key.items);
    sl_names_clear(&nodes->mesh_keys);
}
