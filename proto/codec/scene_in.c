/* Decoding a scene. The core trusts the lengths of a scene's arrays, so they are all checked here.
 */
#include "columns.h"
#include "scene.h"

#include <string.h>

typedef struct decoder {
    const Sightline__V1__Scene *wire;
    sl_arena *arena;
    const char *field; /* Of the Scene, with the index in it: what is being read. */
    size_t index;
    sl_error *error;
} decoder;

static sl_status refuse(const decoder *self, const char *problem) {
    return SL_FAIL(self->error, SL_INVALID, "the scene's %s[%zu]: %s", self->field, self->index,
                   problem);
}

static sl_status refuse_allocation(const decoder *self) {
    if (self->arena->over_limit) {
        return SL_FAIL(self->error, SL_LIMIT,
                       "the scene passes the limit on decoded size, %zu bytes",
                       self->arena->limit_bytes);
    }
    return SL_FAIL_MEMORY(self->error);
}

static sl_status read_text(decoder *self, ProtobufCBinaryData wire, const char **text) {
    *text = NULL;
    if (wire.len == 0) {
        return SL_OK;
    }
    if (memchr(wire.data, '\0', wire.len)) {
        return refuse(self, "its text holds a NUL character");
    }
    char *copy = sl_arena_allocate(self->arena, wire.len + 1, 1);
    if (!copy) {
        return refuse_allocation(self);
    }
    memcpy(copy, wire.data, wire.len);
    copy[wire.len] = '\0';
    *text = copy;
    return SL_OK;
}

static sl_status read_placement(decoder *self, const double *values, size_t length,
                                const double **placement) {
    *placement = values;
    return length == 0 || length == SL_PLACEMENT_VALUES
               ? SL_OK
               : refuse(self, "a placement needs 12 numbers");
}

static bool run_fits(uint64_t first, uint64_t count, size_t width, size_t length) {
    return first <= length && count <= (length - first) / width;
}

static sl_status read_mesh(decoder *self, const Sightline__V1__SceneMesh *wire, sl_mesh *mesh) {
    if (!wire) {
        return SL_OK;
    }
    const Sightline__V1__Scene *scene = self->wire;
    bool indexed = wire->optional_first_index_case != 0;
    if (!run_fits(wire->first_vertex, wire->vertex_count, 1, scene->n_vertices / 3)) {
        return refuse(self, "its mesh runs past the end of the vertices");
    }
    if (indexed && !run_fits(wire->first_index, wire->triangle_count, 3, scene->n_indices)) {
        return refuse(self, "its mesh runs past the end of the indices");
    }
    if (!indexed && wire->triangle_count > wire->vertex_count / 3) {
        return refuse(self, "a mesh without indices needs three vertices for each triangle");
    }
    *mesh = (sl_mesh){
        .vertices = wire->vertex_count ? scene->vertices + 3 * wire->first_vertex : NULL,
        .vertex_count = (size_t)wire->vertex_count,
        .indices = indexed && wire->triangle_count ? scene->indices + wire->first_index : NULL,
        .triangle_count = (size_t)wire->triangle_count,
        .clockwise = wire->clockwise,
    };
    return SL_OK;
}

#define READ_ORIGIN(self, wire, part)                                                              \
    SL_TRY(read_text(self, (wire)->name, &(part)->name));                                          \
    SL_TRY(read_text(self, (wire)->source, &(part)->source));                                      \
    SL_TRY(read_placement(self, (wire)->placement, (wire)->n_placement, &(part)->placement))

static sl_status read_system(decoder *self, const Sightline__V1__SceneSystem *wire,
                             sl_system *system) {
    *system = (sl_system){.parent = wire->optional_parent_case ? wire->parent : SL_OUTDOORS};
    READ_ORIGIN(self, wire, system);
    return SL_OK;
}

static sl_status read_cluster(decoder *self, const Sightline__V1__SceneCluster *wire,
                              sl_cluster *cluster) {
    if (wire->n_planes % 4 != 0) {
        return refuse(self, "a plane needs 4 numbers");
    }
    *cluster = (sl_cluster){.system = wire->system,
                            .flags = wire->flags,
                            .planes = wire->planes,
                            .plane_count = wire->n_planes / 4};
    READ_ORIGIN(self, wire, cluster);
    return read_mesh(self, wire->mesh, &cluster->mesh);
}

static sl_status read_portal(decoder *self, const Sightline__V1__ScenePortal *wire,
                             sl_portal *portal) {
    *portal = (sl_portal){.system = wire->system, .flags = wire->flags};
    if (wire->n_clusters == 2) {
        portal->clusters_stated = true;
        memcpy(portal->clusters, wire->clusters, sizeof portal->clusters);
    } else if (wire->n_clusters != 0) {
        return refuse(self, "a portal states two clusters or none");
    }
    READ_ORIGIN(self, wire, portal);
    return read_mesh(self, wire->mesh, &portal->mesh);
}

static sl_status read_surface(decoder *self, uint32_t wire, uint16_t *surface) {
    *surface = (uint16_t)wire;
    return wire < SL_MAX_SURFACES ? SL_OK : refuse(self, "a surface is beyond 65535");
}

static sl_status read_surfaces(decoder *self, const Sightline__V1__SceneObject *wire,
                               sl_object *object) {
    SL_TRY(read_surface(self, wire->surface, &object->surface));
    if (wire->n_surfaces == 0) {
        return SL_OK;
    }
    if (wire->n_surfaces != object->mesh.triangle_count) {
        return refuse(self, "it needs a surface for each triangle, or none");
    }
    uint16_t *surfaces = sl_arena_allocate(self->arena, wire->n_surfaces, sizeof *surfaces);
    if (!surfaces) {
        return refuse_allocation(self);
    }
    for (size_t i = 0; i < wire->n_surfaces; i++) {
        SL_TRY(read_surface(self, wire->surfaces[i], &surfaces[i]));
    }
    object->surfaces = surfaces;
    return SL_OK;
}

static sl_status read_object(decoder *self, const Sightline__V1__SceneObject *wire,
                             sl_object *object) {
    *object = (sl_object){
        .system = wire->system,
        .flags = wire->flags,
        .layers = wire->layers,
        .clusters = wire->clusters,
        .cluster_count = wire->n_clusters,
        .ground_of = SL_OPTION(*wire, optional_ground_of, ground_of),
    };
    if (wire->n_box * sizeof(float) == sizeof object->box) {
        memcpy(&object->box, wire->box, sizeof object->box);
    } else if (wire->n_box != 0) {
        return refuse(self, "a box needs 6 numbers");
    }
    READ_ORIGIN(self, wire, object);
    SL_TRY(read_mesh(self, wire->mesh, &object->mesh));
    return read_surfaces(self, wire, object);
}

static sl_status read_warning(decoder *self, ProtobufCBinaryData wire, const char **warning) {
    SL_TRY(read_text(self, wire, warning));
    return *warning ? SL_OK : refuse(self, "it is empty");
}

/* Fills the scene's array from the message's field of the same name. */
#define READ_ALL(self, scene, name, count, type, read)                                             \
    do {                                                                                           \
        (scene)->count = (self).wire->n_##name;                                                    \
        __typeof__(type) *items = sl_arena_allocate((self).arena, (scene)->count, sizeof(type));   \
        if (!items) {                                                                              \
            return refuse_allocation(&(self));                                                     \
        }                                                                                          \
        (self).field = #name;                                                                      \
        for ((self).index = 0; (self).index < (scene)->count; (self).index++) {                    \
            SL_TRY(read(&(self), (self).wire->name[(self).index], &items[(self).index]));          \
        }                                                                                          \
        (scene)->name = items;                                                                     \
    } while (0)

sl_status sl_scene_decode(const uint8_t *bytes, size_t size, sl_arena *arena, sl_scene *scene,
                          sl_error *error) {
    decoder self = {.arena = arena, .field = "source", .error = error};
    ProtobufCMessage *message = NULL;
    sl_status status =
        sl_message_decode(&sightline__v1__scene__descriptor, bytes, size, arena, &message, NULL);
    if (status == SL_PROTOCOL) {
        return SL_FAIL(error, SL_INVALID, "the %zu bytes are not a Scene message", size);
    }
    if (status != SL_OK) {
        return refuse_allocation(&self);
    }
    SL_TRY(sl_message_check(message, error));
    const Sightline__V1__Scene *wire = self.wire = (const Sightline__V1__Scene *)message;
    size_t vertex_count = 0;
    SL_TRY(sl_column_count_points("vertices", wire->n_vertices, &vertex_count, error));
    *scene = (sl_scene){.up = (sl_axis)wire->up, .tolerance = wire->tolerance};
    SL_TRY(read_text(&self, wire->source, &scene->source));
    self.field = "layer_names";
    for (; self.index < wire->n_layer_names; self.index++) {
        if (self.index == SL_LAYER_COUNT) {
            return refuse(&self, "there are only 32 layers");
        }
        SL_TRY(read_text(&self, wire->layer_names[self.index], &scene->layer_names[self.index]));
    }
    READ_ALL(self, scene, systems, system_count, sl_system, read_system);
    READ_ALL(self, scene, clusters, cluster_count, sl_cluster, read_cluster);
    READ_ALL(self, scene, portals, portal_count, sl_portal, read_portal);
    READ_ALL(self, scene, objects, object_count, sl_object, read_object);
    READ_ALL(self, scene, surface_names, surface_count, const char *, read_text);
    READ_ALL(self, scene, warnings, warning_count, const char *, read_warning);
    return SL_OK;
}
