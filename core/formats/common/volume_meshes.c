#include "volume_meshes.h"

#include "placed.h"
#include "roles.h"

#include <stdlib.h>
#include <string.h>

static sl_volume_kind kind_of(const sl_object *object) {
    return (sl_volume_kind)((object->flags & SL_OBJECT_VOLUME_KIND) >> SL_OBJECT_VOLUME_SHIFT);
}

/* An override can split a mesh by material, and only its pieces together are closed. */
static bool are_pieces(const sl_object *a, const sl_object *b) {
    return a->source == b->source && a->placement == b->placement &&
           a->mesh.vertices == b->mesh.vertices && kind_of(a) == kind_of(b);
}

static sl_mesh join(sl_draft *draft, const sl_object *pieces, const sl_object *end) {
    sl_mesh mesh = pieces->mesh;
    if (end - pieces == 1) {
        return mesh;
    }
    mesh.triangle_count = 0;
    for (const sl_object *piece = pieces; piece < end; piece++) {
        mesh.triangle_count += piece->mesh.triangle_count;
    }
    uint32_t *next = sl_draft_allocate(draft, 3 * mesh.triangle_count, sizeof *next);
    mesh.indices = next;
    for (const sl_object *piece = pieces; next && piece < end; piece++) {
        for (size_t i = 0; i < 3 * piece->mesh.triangle_count; i++) {
            *next++ = (uint32_t)sl_mesh_corner(&piece->mesh, i / 3, i % 3, false);
        }
    }
    return mesh;
}

static float read_depth(sl_draft *draft, const sl_object *object) {
    for (size_t i = 0; i < object->key_count; i++) {
        if (strcmp(object->keys[i].name, "depth") != 0) {
            continue;
        }
        char *rest;
        float depth = strtof(object->keys[i].value, &rest);
        if (depth > 0 && !*rest) {
            return depth;
        }
        sl_draft_warn(draft, object->source, "\"depth\" is ignored, since it is no number above 0");
    }
    return 0;
}

static void add_volume(sl_draft *draft, const sl_object *pieces, const sl_object *end) {
    const char *name = pieces->name ? pieces->name : "";
    sl_named_role named = sl_role_of(name);
    if (sl_role_is_volume(named.role)) {
        name = sl_draft_text(draft, "%.*s", (int)named.name_length, name);
    }
    sl_draft_add_volume(draft, &(sl_volume){.name = name,
                                            .source = pieces->source,
                                            .placement = pieces->placement,
                                            .system = pieces->system,
                                            .kind = kind_of(pieces),
                                            .mesh = join(draft, pieces, end),
                                            .depth = read_depth(draft, pieces),
                                            .keys = pieces->keys,
                                            .key_count = pieces->key_count});
}

void sl_settle_volumes(sl_draft *draft, size_t first, size_t end) {
    sl_object *objects = draft->objects.items;
    for (size_t next = first; first < end && sl_ok(&draft->error); first = next) {
        do {
            next++;
        } while (next < end && are_pieces(&objects[first], &objects[next]));
        if (kind_of(&objects[first]) != SL_VOLUME_NONE && objects[first].mesh.triangle_count > 0) {
            add_volume(draft, objects + first, objects + next);
        }
        for (size_t i = first; i < next; i++) {
            objects[i].flags &= ~(uint32_t)SL_OBJECT_VOLUME_KIND;
        }
    }
}
