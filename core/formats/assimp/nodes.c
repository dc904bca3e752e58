/* Formats that Assimp reads. Each node with meshes is one part, whose role its name gives. */
#include "readers.h"

#include "common/faces.h"
#include "common/roles.h"
#include "extras.h"
#include "import.h"
#include "placement.h"

#include <assimp/cimport.h>
#include <float.h>
#include <string.h>

enum {
    MAX_DEPTH = 256,
    MAX_NODES = SL_MAX_OBJECTS,
    MAX_VERTICES = 3 * SL_MAX_TRIANGLES,
};

/* A node's meshes, one for each material, joined. Nodes with the same meshes share it. */
typedef struct joined_mesh {
    const struct aiNode *node;
    sl_mesh mesh;
    const uint16_t *surfaces;
} joined_mesh;

typedef struct node_reader {
    sl_draft *draft;
    const struct aiScene *scene;
    joined_mesh *joined; /* By the first of the meshes. */
    size_t node_count;
    size_t vertex_count;
    bool has_walk_meshes;
} node_reader;

static uint16_t surface_of(const node_reader *reader, const struct aiMesh *mesh) {
    struct aiString name = {0};
    if (mesh->mMaterialIndex < reader->scene->mNumMaterials) {
        aiGetMaterialString(reader->scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name);
    }
    bool named = *name.data && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
    return sl_draft_surface(reader->draft, named ? name.data : SL_DEFAULT_NAME);
}

/* Points and lines are left out. */
static void add_mesh(node_reader *reader, const char *source, const struct aiMesh *mesh,
                     sl_vertices *vertices, sl_faces *faces) {
    sl_error *error = &reader->draft->error;
    uint32_t first = (uint32_t)(vertices->count / 3);
    uint32_t vertex_count = mesh->mVertices ? mesh->mNumVertices : 0;
    reader->vertex_count += vertex_count;
    if (reader->vertex_count > MAX_VERTICES) {
        sl_report(error, SL_LIMIT, source, "a file may have at most %d vertices", MAX_VERTICES);
    }
    for (uint32_t i = 0; i < vertex_count && sl_ok(error); i++) {
        const struct aiVector3D *vertex = &mesh->mVertices[i];
        sl_vertices_add(error, vertices, (sl_vec3){vertex->x, vertex->y, vertex->z});
    }
    uint16_t surface = surface_of(reader, mesh);
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces && sl_ok(error); i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        uint32_t corners[SL_MAX_FACE_CORNERS];
        if (face->mNumIndices > SL_MAX_FACE_CORNERS) {
            sl_report(error, SL_LIMIT, source, "a face may have at most %d corners",
                      SL_MAX_FACE_CORNERS);
        } else if (face->mNumIndices == 0) {
            sl_report(error, SL_INVALID, source,
                      "face %u has no corners; the file may be cut short", i);
        }
        for (unsigned j = 0; j < face->mNumIndices && sl_ok(error); j++) {
            corners[j] = first + face->mIndices[j];
            if (face->mIndices[j] >= vertex_count) {
                sl_report(error, SL_INVALID, source, "face %u uses vertex %u of %u", i,
                          face->mIndices[j], vertex_count);
            }
        }
        if (sl_ok(error)) {
            sl_faces_add(error, faces, vertices->items, corners, face->mNumIndices, surface);
        }
    }
}

static joined_mesh join_meshes(node_reader *reader, const char *source, const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= reader->scene->mNumMeshes) {
            sl_report(&reader->draft->error, SL_INVALID, source, "uses mesh %u of %u",
                      node->mMeshes[i], reader->scene->mNumMeshes);
            return (joined_mesh){0};
        }
    }
    joined_mesh *joined = &reader->joined[node->mMeshes[0]];
    if (!joined->node || joined->node->mNumMeshes != node->mNumMeshes ||
        memcmp(joined->node->mMeshes, node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes) !=
            0) {
        sl_vertices vertices = {0};
        sl_faces faces = {0};
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            add_mesh(reader, source, reader->scene->mMeshes[node->mMeshes[i]], &vertices, &faces);
        }
        joined->node = node;
        joined->mesh = sl_faces_keep(reader->draft, &vertices, &faces, &joined->surfaces);
        joined->mesh.clockwise = reader->draft->options.clockwise;
    }
    return *joined;
}

static void add_part(node_reader *reader, const struct aiNode *node,
                     const sl_placement *placement) {
    sl_draft *draft = reader->draft;
    const char *name = node->mName.data;
    sl_role role = sl_role_of(name).role;
    if (node->mNumMeshes == 0 && role == SL_ROLE_SOLID) {
        return;
    }
    const char *source =
        *name ? sl_draft_text(draft, "%s: node \"%.100s\"", draft->scene.source, name)
              : draft->scene.source;
    joined_mesh joined =
        node->mNumMeshes > 0 ? join_meshes(reader, source, node) : (joined_mesh){0};
    sl_object part = {.name = name,
                      .source = source,
                      .placement = sl_draft_copy(draft, placement->rows, 12, sizeof(double)),
                      .mesh = joined.mesh,
                      .surfaces = joined.surfaces};
    if (part.mesh.triangle_count == 0 && role != SL_ROLE_MARKER) {
        if (role != SL_ROLE_SOLID) {
            sl_draft_warn(draft, source, "has no faces, and is left out");
        }
        return;
    }
    if (*name) {
        sl_role_add(draft, &part, reader->has_walk_meshes);
    } else {
        sl_role_add_unnamed(draft, &part, reader->has_walk_meshes);
    }
    if (!sl_ok(&draft->error)) {
        return;
    }
    sl_extras extras = {draft, node->mMetaData, source};
    if (role == SL_ROLE_CLUSTER || role == SL_ROLE_PORCH) {
        sl_extras_edit_flags(&extras, sl_cluster_flag_keys,
                             &draft->clusters.items[draft->clusters.count - 1].flags);
    } else if (role == SL_ROLE_PORTAL || role == SL_ROLE_DOOR) {
        sl_extras_edit_flags(&extras, sl_portal_flag_keys,
                             &draft->portals.items[draft->portals.count - 1].flags);
    } else {
        sl_extras_edit_object(&extras, &draft->objects.items[draft->objects.count - 1]);
    }
}

/* Checks the tree's size, and looks for walk meshes. */
static void survey(node_reader *reader, const struct aiNode *node, int depth) {
    sl_draft *draft = reader->draft;
    if (depth > MAX_DEPTH || ++reader->node_count > MAX_NODES) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "a file may have at most %d nodes, nested %d deep", MAX_NODES, MAX_DEPTH);
    }
    reader->has_walk_meshes |=
        node->mNumMeshes > 0 && sl_role_of(node->mName.data).role == SL_ROLE_WALK;
    for (unsigned i = 0; i < node->mNumChildren && sl_ok(&draft->error); i++) {
        survey(reader, node->mChildren[i], depth + 1);
    }
}

/* A quarter turn in floats leaves crumbs where there should be zeros. They would tilt each wall
 * just enough to make it ground. */
static sl_placement placement_of(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    sl_placement placement = {
        {m->a1, m->a2, m->a3, m->a4, m->b1, m->b2, m->b3, m->b4, m->c1, m->c2, m->c3, m->c4}};
    for (int column = 0; column < 3; column++) {
        double *axis = placement.rows + column;
        double crumb = 8 * FLT_EPSILON * sl_length((sl_vec3){axis[0], axis[4], axis[8]});
        for (int i = 0; i < 12; i += 4) {
            axis[i] = fabs(axis[i]) < crumb ? 0 : axis[i];
        }
    }
    return placement;
}

static void add_tree(node_reader *reader, const struct aiNode *node, sl_placement placement) {
    add_part(reader, node, &placement);
    for (unsigned i = 0; i < node->mNumChildren && sl_ok(&reader->draft->error); i++) {
        sl_placement own = placement_of(node->mChildren[i]);
        add_tree(reader, node->mChildren[i], sl_placement_compose(placement.rows, own.rows));
    }
}

/* The root of an FBX or Collada scene is Assimp's own, and converts the file's axes and units. We
 * drop that. `find_up` is NULL for other formats, and otherwise returns the declared axis. */
static void read_scene(sl_draft *draft, int (*find_up)(sl_draft *, const struct aiScene *)) {
    const struct aiScene *scene = sl_assimp_import(draft);
    if (scene && scene->mRootNode) {
        int up = find_up ? find_up(draft, scene) : 0;
        if (up == 'X') {
            sl_draft_warn(draft, draft->scene.source,
                          "declares an up axis other than +Y or +Z; turn it in a world file");
        } else if (up && !draft->options.up_stated) {
            draft->scene.up = up == 'Z' ? SL_AXIS_Z : SL_AXIS_Y;
        }
        node_reader reader = {.draft = draft,
                              .scene = scene,
                              .joined =
                                  sl_draft_allocate(draft, scene->mNumMeshes, sizeof(joined_mesh))};
        survey(&reader, scene->mRootNode, 0);
        if (sl_ok(&draft->error)) {
            add_tree(&reader, scene->mRootNode,
                     find_up ? sl_placement_compose(NULL, NULL) : placement_of(scene->mRootNode));
        }
    }
    if (scene && draft->objects.count + draft->clusters.count + draft->portals.count == 0) {
        /* Assimp takes a glTF file that it cannot parse for an empty one. */
        if (scene->mNumMeshes == 0) {
            sl_report(&draft->error, SL_INVALID, draft->scene.source,
                      "has no meshes; it may be cut short or damaged");
        }
        sl_draft_warn(draft, draft->scene.source, "has no faces; points and lines are left out");
    }
    aiReleaseImport(scene);
}

static int find_fbx_up(sl_draft *draft, const struct aiScene *scene) {
    sl_extras settings = {draft, scene->mMetaData, draft->scene.source};
    double axis = 1;
    double sign = 1;
    sl_extras_number(&settings, "UpAxis", &axis);
    sl_extras_number(&settings, "UpAxisSign", &sign);
    return sign < 0 || axis == 0 ? 'X' : axis == 2 ? 'Z' : 'Y';
}

/* The root turns the declared axis into Y. */
static int find_collada_up(sl_draft *draft, const struct aiScene *scene) {
    (void)draft;
    const struct aiMatrix4x4 *turn = &scene->mRootNode->mTransformation;
    return turn->b1 != 0 ? 'X' : turn->b3 != 0 ? 'Z' : 'Y';
}

void sl_assimp_read(sl_draft *draft) {
    read_scene(draft, NULL);
}

void sl_fbx_read(sl_draft *draft) {
    read_scene(draft, find_fbx_up);
}

void sl_collada_read(sl_draft *draft) {
    read_scene(draft, find_collada_up);
}
