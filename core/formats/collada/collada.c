/* Collada: the scene's tree of nodes. Effects, images, lights and animation are never looked at. */
#include "readers.h"

#include "geometry.h"
#include "morph.h"
#include "skin.h"
#include "transform.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONTROLLERS = 8 /* On one mesh. A skin over a morph is the most in practice. */
};

typedef struct collada_reader {
    sl_collada document;
    sl_nodes tree;
} collada_reader;

/* What an instance shows. Any of these may be NULL. */
typedef struct shown_mesh {
    const xmlNode *mesh, *morph, *skin;
} shown_mesh;

static shown_mesh mesh_of(const sl_collada *document, const xmlNode *instance) {
    shown_mesh shown = {0};
    if (sl_collada_is(instance, "instance_geometry")) {
        shown.mesh =
            sl_collada_child(sl_collada_follow(document, instance, "url", "geometry"), "mesh");
    }
    if (!sl_collada_is(instance, "instance_controller")) {
        return shown;
    }
    const xmlNode *controller = sl_collada_follow(document, instance, "url", "controller");
    for (int i = 0; controller && i < MAX_CONTROLLERS; i++) {
        const xmlNode *skin = sl_collada_child(controller, "skin");
        const xmlNode *morph = sl_collada_child(controller, "morph");
        const char *url = sl_collada_attribute(skin ? skin : morph, "source");
        const xmlNode *geometry = sl_collada_find(document, "geometry", url);
        shown.skin = shown.skin ? shown.skin : skin;
        shown.morph = shown.morph ? shown.morph : morph;
        if (geometry) {
            shown.mesh = sl_collada_child(geometry, "mesh");
            return shown;
        }
        controller = sl_collada_find(document, "controller", url);
    }
    sl_collada_fail(document, instance, "its controller leads to no geometry");
    return shown;
}

static void add_mesh(collada_reader *reader, const xmlNode *instance, shown_mesh shown) {
    size_t first_vertex = reader->tree.vertices.count / 3;
    sl_collada_add_mesh(&reader->document, &reader->tree, instance, shown.mesh);
    if (shown.morph) {
        sl_collada_apply_morph(&reader->document, shown.morph, &reader->tree, first_vertex);
    }
}

/* Joins the meshes of the node's instances that have no skin. */
static sl_node_mesh read_meshes(collada_reader *reader, const xmlNode *node) {
    const sl_collada *document = &reader->document;
    bool has_meshes = false;
    for (const xmlNode *each = sl_collada_child(node, NULL); each;
         each = sl_collada_next(each, NULL)) {
        shown_mesh shown = mesh_of(document, each);
        if (shown.mesh && !shown.skin) {
            has_meshes = true;
            sl_nodes_add_key(&reader->tree, (uintptr_t)shown.mesh);
            sl_nodes_add_key(&reader->tree, (uintptr_t)shown.morph);
            for (const xmlNode *part = sl_collada_child(shown.mesh, NULL); part;
                 part = sl_collada_next(part, NULL)) {
                sl_nodes_add_key(&reader->tree,
                                 (uintptr_t)sl_collada_material(document, each, part));
            }
        }
    }
    sl_node_mesh known = {0};
    if (!has_meshes || sl_nodes_find_mesh(&reader->tree, &known)) {
        return known;
    }
    for (const xmlNode *each = sl_collada_child(node, NULL); each;
         each = sl_collada_next(each, NULL)) {
        shown_mesh shown = mesh_of(document, each);
        if (shown.mesh && !shown.skin) {
            add_mesh(reader, each, shown);
        }
    }
    return sl_nodes_keep_mesh(&reader->tree);
}

/* Each skinned mesh is a part of its own. */
static void add_parts(collada_reader *reader, const xmlNode *node, const sl_placement *placement) {
    const sl_collada *document = &reader->document;
    const char *name = sl_collada_attribute(node, "name");
    const xmlNode *instance = sl_collada_child(node, "instance_controller");
    sl_node_mesh rigid = read_meshes(reader, node);
    if (!instance || rigid.mesh.triangle_count > 0) {
        sl_nodes_add_part(&reader->tree, name, placement, rigid, NULL);
    }
    for (; instance; instance = sl_collada_next(instance, "instance_controller")) {
        shown_mesh shown = mesh_of(document, instance);
        if (shown.mesh && shown.skin) {
            add_mesh(reader, instance, shown);
            bool mirrored =
                sl_collada_apply_skin(document, instance, shown.skin, &reader->tree.vertices);
            sl_node_mesh skinned = sl_nodes_keep_mesh(&reader->tree);
            skinned.mesh.clockwise ^= mirrored;
            sl_nodes_add_part(&reader->tree, name, NULL, skinned, NULL);
        }
    }
}

static void add_node(collada_reader *reader, const xmlNode *node, const sl_placement *parent,
                     int depth) {
    if (!sl_nodes_enter(&reader->tree, depth)) {
        return;
    }
    sl_placement placement =
        sl_nodes_place(parent, sl_collada_own_placement(&reader->document, node));
    if (sl_collada_is(node, "node")) {
        add_parts(reader, node, &placement);
    }
    for (const xmlNode *each = sl_collada_child(node, "node"); each;
         each = sl_collada_next(each, "node")) {
        add_node(reader, each, &placement, depth + 1);
    }
    for (const xmlNode *each = sl_collada_child(node, "instance_node"); each;
         each = sl_collada_next(each, "instance_node")) {
        add_node(reader, sl_collada_follow(&reader->document, each, "url", "node"), &placement,
                 depth + 1);
    }
}

static void read_asset(collada_reader *reader) {
    const xmlNode *asset = sl_collada_child(reader->document.root, "asset");
    const char *axis = sl_collada_text(sl_collada_child(asset, "up_axis"));
    sl_nodes_declare_up(&reader->tree, *axis == 'X' ? 0 : *axis == 'Z' ? 2 : 1, false);

    char metres[64];
    snprintf(metres, sizeof metres, "%s",
             sl_collada_attribute(sl_collada_child(asset, "unit"), "meter"));
    if (strchr(metres, ',')) {
        *strchr(metres, ',') = '.';
    }
    reader->tree.draft->metres_per_unit = *metres ? strtod(metres, NULL) : 1;
}

static const xmlNode *find_scene(const sl_collada *document) {
    const xmlNode *chosen =
        sl_collada_child(sl_collada_child(document->root, "scene"), "instance_visual_scene");
    return chosen ? sl_collada_follow(document, chosen, "url", "visual_scene")
                  : sl_collada_child(sl_collada_child(document->root, "library_visual_scenes"),
                                     "visual_scene");
}

void sl_collada_read(sl_draft *draft) {
    collada_reader reader = {.tree.draft = draft};
    sl_collada_open(&reader.document, draft);
    if (sl_ok(&draft->error)) {
        read_asset(&reader);
        add_node(&reader, find_scene(&reader.document), NULL, 0);
    }
    sl_nodes_finish(&reader.tree);
    sl_collada_close(&reader.document);
}
