#include "walk_meshes.h"

#include "placed.h"
#include "roles.h"

#include <string.h>

/* A walk mesh leaves out roofs and the tops of props, but a pavement is a far smaller share. */
#define LEAST_SHARE 0.2

enum {
    /* Shared meshes can place any number of triangles, so areas are judged from a sample. */
    MOST_MEASURED = 1 << 22
};

/* Of the faces that slope by no more than 45 degrees, or else of all. It takes one in every
 * `stride` from `*next`, which is left where the next object is to begin. */
static double area_of(const sl_draft *draft, const sl_object *object, bool floors_only,
                      size_t stride, size_t *next) {
    sl_scene systems = {.systems = draft->systems.items, .system_count = draft->systems.count};
    sl_placement placement = sl_placement_in_world(&systems, object->system, object->placement);
    const sl_mesh *mesh = &object->mesh;
    bool reversed = sl_mesh_is_reversed(mesh, &placement);
    double sum = 0;
    size_t i = *next;
    for (; i < mesh->triangle_count; i += stride) {
        sl_vec3 p[3];
        for (size_t k = 0; k < 3; k++) {
            p[k] = sl_mesh_point(mesh, &placement, sl_mesh_corner(mesh, i, k, reversed));
        }
        sl_vec3 normal = sl_cross(sl_sub(p[1], p[0]), sl_sub(p[2], p[0]));
        double length = sl_length(normal);
        double up = draft->scene.up == SL_AXIS_Y ? normal.y : normal.z;
        sum += !floors_only || up >= sqrt(0.5) * length ? length / 2 : 0;
    }
    *next = i - mesh->triangle_count;
    return sum;
}

/* Whether it is ground only as long as its file has no walk mesh. */
static bool gives_way(const sl_object *object) {
    return (object->flags & (SL_OBJECT_GROUND_UNSTATED | SL_OBJECT_NAMED_WALK)) ==
           SL_OBJECT_GROUND_UNSTATED;
}

static void refuse(sl_draft *draft, const sl_object *object, const char *prefix, double share) {
    const char *name = object->name + strlen(prefix);
    sl_report(&draft->error, SL_INVALID, object->source,
              "the name \"%.40s-walk\" makes a walk mesh, which leaves only %.2g%% of the file's "
              "floors as ground. If that is an accident, rename it, as to \"%.40s_walk\". If it is "
              "meant, say so in a world file: \"overrides\": [{\"object\": \"%.40s\", \"role\": "
              "\"walk\"}]",
              name, 100 * share, name, name);
}

static bool walk_meshes_prevail(sl_draft *draft, const sl_object *objects, size_t count,
                                const char *prefix) {
    const sl_object *unconfirmed = NULL;
    bool named = false;
    bool confirmed = false;
    for (const sl_object *object = objects; object < objects + count; object++) {
        if (object->flags & SL_OBJECT_NAMED_WALK) {
            bool stated = !(object->flags & SL_OBJECT_GROUND_UNSTATED);
            named = true;
            confirmed |= stated && (object->flags & SL_OBJECT_GROUND) &&
                         (object->flags & (SL_OBJECT_SOLID | SL_OBJECT_HIDDEN)) != SL_OBJECT_SOLID;
            unconfirmed = unconfirmed || stated ? unconfirmed : object;
        }
    }
    if (!named || confirmed) {
        return named;
    }
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += objects[i].mesh.triangle_count;
    }
    size_t next = 0;
    double kept = 0;
    double lost = 0;
    for (const sl_object *object = objects; object < objects + count; object++) {
        if (object->flags & SL_OBJECT_GROUND) {
            *(gives_way(object) ? &lost : &kept) +=
                area_of(draft, object, !(object->flags & SL_OBJECT_NAMED_WALK),
                        (total / MOST_MEASURED) | 1, &next);
        }
    }
    bool too_small = kept < LEAST_SHARE * lost;
    if (too_small && unconfirmed) {
        refuse(draft, unconfirmed, prefix, kept / lost);
    }
    return !too_small;
}

void sl_settle_ground(sl_draft *draft, size_t first, size_t end, const char *prefix) {
    if (first == end || !sl_ok(&draft->error)) {
        return;
    }
    sl_object *objects = draft->objects.items;
    bool prevail = walk_meshes_prevail(draft, objects + first, end - first, prefix);
    for (size_t i = first; i < end; i++) {
        uint32_t lost = prevail && gives_way(&objects[i]) ? SL_OBJECT_GROUND : 0;
        objects[i].flags &= ~(lost | SL_OBJECT_GROUND_UNSTATED | SL_OBJECT_NAMED_WALK);
    }
}
