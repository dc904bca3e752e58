/* glTF 1.0, rewritten as 2.0. Its lists are objects whose keys are ids, and the id is the name. */
#include "gltf.h"

typedef struct upgrade {
    sl_error *error;
    json_t *root;
    json_t *indices; /* By list and then by id. */
} upgrade;

/* These two take over the value, which is NULL if memory ran out. */

static void set(const upgrade *self, json_t *object, const char *key, json_t *value) {
    sl_allocated(self->error, json_object_set_new_nocheck(object, key, value) == 0);
}

static void append(const upgrade *self, json_t *list, json_t *value) {
    sl_allocated(self->error, json_array_append_new(list, value) == 0);
}

static json_t *item_at(const upgrade *self, const char *list, const json_t *index) {
    return json_is_number(index) && json_number_value(index) >= 0 &&
                   json_number_value(index) < UINT32_MAX
               ? json_array_get(json_object_get(self->root, list), (size_t)json_number_value(index))
               : NULL;
}

static void make_list(const upgrade *self, const char *key) {
    json_t *list = json_array();
    json_t *indices = json_object();
    const char *id;
    json_t *item;
    json_object_foreach(json_object_get(self->root, key), id, item) {
        if (json_is_object(item)) {
            set(self, indices, id, json_real((double)json_array_size(list)));
            set(self, item, "name", json_string_nocheck(id));
            append(self, list, json_incref(item));
        }
    }
    set(self, self->indices, key, indices);
    set(self, self->root, key, list);
}

/* An unknown id stays as it is, and is reported if geometry needs it. */
static json_t *index_of(const upgrade *self, const char *list, json_t *id) {
    json_t *index = json_is_string(id) ? json_object_get(json_object_get(self->indices, list),
                                                         json_string_value(id))
                                       : NULL;
    return json_incref(index ? index : id);
}

/* Replaces the id, or the list of ids, under the key. */
static void resolve(const upgrade *self, json_t *object, const char *key, const char *list) {
    json_t *value = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_array_set_new(value, i, index_of(self, list, json_array_get(value, i)));
    }
    if (json_is_string(value)) {
        set(self, object, key, index_of(self, list, value));
    }
}

static void upgrade_view(const upgrade *self, json_t *view) {
    resolve(self, view, "buffer", "buffers");
}

/* The stride has moved to the view, so an accessor with one gets a view of its own. */
static void upgrade_accessor(const upgrade *self, json_t *accessor) {
    resolve(self, accessor, "bufferView", "bufferViews");
    json_t *stride = json_object_get(accessor, "byteStride");
    json_t *view = item_at(self, "bufferViews", json_object_get(accessor, "bufferView"));
    if (stride && view) {
        json_t *views = json_object_get(self->root, "bufferViews");
        json_t *own = json_object();
        sl_allocated(self->error, json_object_update(own, view) == 0);
        set(self, own, "byteStride", json_incref(stride));
        set(self, accessor, "bufferView", json_real((double)json_array_size(views)));
        append(self, views, own);
    }
}

static void upgrade_mesh(const upgrade *self, json_t *mesh) {
    size_t i;
    json_t *primitive;
    json_array_foreach(json_object_get(mesh, "primitives"), i, primitive) {
        resolve(self, json_object_get(primitive, "attributes"), "POSITION", "accessors");
        resolve(self, primitive, "indices", "accessors");
        resolve(self, primitive, "material", "materials");
    }
}

/* A node may have several meshes, which are joined. */
static void upgrade_node(const upgrade *self, json_t *node) {
    resolve(self, node, "children", "nodes");
    resolve(self, node, "meshes", "meshes");
    const json_t *own = json_object_get(node, "meshes");
    if (json_array_size(own) == 1) {
        set(self, node, "mesh", json_incref(json_array_get(own, 0)));
    } else if (json_array_size(own) > 1) {
        json_t *meshes = json_object_get(self->root, "meshes");
        json_t *primitives = json_array();
        for (size_t i = 0; i < json_array_size(own); i++) {
            json_t *more =
                json_object_get(item_at(self, "meshes", json_array_get(own, i)), "primitives");
            if (!json_is_array(more)) {
                set(self, node, "mesh", json_incref(json_array_get(own, i)));
                json_decref(primitives);
                return;
            }
            sl_allocated(self->error, json_array_extend(primitives, more) == 0);
        }
        json_t *joined = json_object();
        set(self, joined, "primitives", primitives);
        set(self, node, "mesh", json_real((double)json_array_size(meshes)));
        append(self, meshes, joined);
    }
}

static void upgrade_scene(const upgrade *self, json_t *scene) {
    resolve(self, scene, "nodes", "nodes");
}

/* A .glb's body is the buffer with a reserved id, declared or not. In 2.0 it must come first. */
static void declare_body(const upgrade *self) {
    json_t *buffers = json_object();
    static const char *const ids[] = {"binary_glTF", "KHR_binary_glTF"};
    json_t *declared = json_object_get(self->root, "buffers");
    const char *id = ids[json_object_get(declared, ids[1]) != NULL];
    set(self, buffers, id, json_object());
    sl_allocated(self->error,
                 !json_is_object(declared) || json_object_update_missing(buffers, declared) == 0);
    set(self, self->root, "buffers", buffers);
}

void sl_gltf_upgrade(sl_gltf *gltf) {
    static const struct {
        const char *key;
        void (*upgrade)(const upgrade *, json_t *);
    } lists[] = {
        {"buffers", NULL},
        {"materials", NULL},
        {"skins", NULL},
        {"bufferViews", upgrade_view},
        {"accessors", upgrade_accessor},
        {"meshes", upgrade_mesh},
        {"nodes", upgrade_node},
        {"scenes", upgrade_scene},
    };
    upgrade self = {&gltf->draft->error, gltf->root.value, json_object()};
    if (gltf->binary_chunk.data) {
        declare_body(&self);
    }
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        make_list(&self, lists[i].key);
        const json_t *list = json_object_get(self.root, lists[i].key);
        for (size_t j = 0; lists[i].upgrade && j < json_array_size(list); j++) {
            lists[i].upgrade(&self, json_array_get(list, j));
        }
    }
    resolve(&self, self.root, "scene", "scenes");
    json_decref(self.indices);
}
