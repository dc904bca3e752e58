#include "roles.h"

#include "height_field.h"
#include "input.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const role_endings[] = {
    [SL_ROLE_SOLID] = "",           [SL_ROLE_WALK] = "-walk",   [SL_ROLE_MARKER] = "-marker",
    [SL_ROLE_CLUSTER] = "-cluster", [SL_ROLE_PORCH] = "-porch", [SL_ROLE_PORTAL] = "-portal",
    [SL_ROLE_DOOR] = "-door",       [SL_ROLE_WATER] = "-water", [SL_ROLE_LAVA] = "-lava",
    [SL_ROLE_TRIGGER] = "-trigger", [SL_ROLE_SLIME] = "", /* Only a world file gives it, since a
                                                             "green-slime" is a monster. */
};

/* The names that Blender gives to new meshes. */
static const char *const stock_mesh_names[] = {
    "cube", "plane", "mesh", "cylinder", "sphere",  "icosphere",
    "cone", "torus", "grid", "circle",   "suzanne",
};

/* Skips the number of a copy: ".001", "_2". */
static const char *skip_numbers(const char *text) {
    while ((*text == '.' || *text == '_') && isdigit((unsigned char)text[1])) {
        text += 1 + strspn(text + 1, "0123456789");
    }
    return text;
}

static bool is_numbered(const char *text, const char *word, size_t length) {
    return strncasecmp(text, word, length) == 0 && !*skip_numbers(text + length);
}

/* Exporters append the name of an object's mesh: "hall-cluster_Cube.003". That must be told from
 * an author's own ending, as in "front-door_frame". */
static bool is_mesh_name(const char *text, const char *name, size_t bare_length,
                         size_t role_length) {
    for (size_t i = 0; i < sizeof stock_mesh_names / sizeof stock_mesh_names[0]; i++) {
        if (is_numbered(text, stock_mesh_names[i], strlen(stock_mesh_names[i]))) {
            return true;
        }
    }
    /* A stock name in another language is known by its capital and its number. */
    const char *dot = strrchr(text, '.');
    return (!islower((unsigned char)*text) && dot && !*skip_numbers(dot)) ||
           is_numbered(text, name, bare_length) ||
           is_numbered(text, name, bare_length + role_length);
}

sl_named_role sl_role_of(const char *name) {
    bool doubtful = false;
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        for (sl_role role = SL_ROLE_WALK; role <= SL_ROLE_DOOR; role++) {
            size_t bare_length = (size_t)(dash - name);
            size_t role_length = strlen(role_endings[role]);
            if (role_length == 0 || strncasecmp(dash, role_endings[role], role_length) != 0) {
                continue;
            }
            const char *tail = skip_numbers(dash + role_length);
            if (!*tail ||
                (*tail == '_' && is_mesh_name(tail + 1, name, bare_length, role_length))) {
                return (sl_named_role){role, bare_length, false};
            }
            doubtful |= *tail == '_';
        }
    }
    return (sl_named_role){SL_ROLE_SOLID, strlen(name), doubtful};
}

const char *sl_role_ending(sl_role role) {
    return role_endings[role];
}

uint32_t sl_role_flags(sl_role role) {
    static const uint32_t flags[] = {
        [SL_ROLE_SOLID] = SL_OBJECT_SOLID,
        [SL_ROLE_WALK] = SL_OBJECT_WALK,
        [SL_ROLE_WATER] = SL_VOLUME_WATER << SL_OBJECT_VOLUME_SHIFT,
        [SL_ROLE_SLIME] = SL_VOLUME_SLIME << SL_OBJECT_VOLUME_SHIFT,
        [SL_ROLE_LAVA] = SL_VOLUME_LAVA << SL_OBJECT_VOLUME_SHIFT,
        [SL_ROLE_TRIGGER] = SL_VOLUME_TRIGGER << SL_OBJECT_VOLUME_SHIFT | SL_OBJECT_HIDDEN,
        [SL_ROLE_PORCH] = SL_CLUSTER_PORCH,
        [SL_ROLE_DOOR] = SL_PORTAL_DOOR,
    };
    return flags[role];
}

static void add_object(sl_draft *draft, sl_object object, sl_role role) {
    bool stated = role == SL_ROLE_MARKER || (role == SL_ROLE_WALK && draft->is_export);
    object.flags = sl_role_flags(role) | (stated ? 0 : SL_OBJECT_GROUND_UNSTATED) |
                   (role == SL_ROLE_WALK ? SL_OBJECT_NAMED_WALK : 0);
    object.layers = sl_draft_layer(draft, SL_DEFAULT_NAME);
    if (sl_object_has_triangles(&object) && !object.surfaces) {
        object.surface = sl_draft_surface(draft, SL_DEFAULT_NAME);
    }
    sl_draft_add_object(draft, &object);
}

void sl_role_add(sl_draft *draft, const sl_object *mesh) {
    sl_named_role named = sl_role_of(mesh->name);
    sl_role role = named.role;
    const char *name = sl_draft_text(draft, "%.*s", (int)named.name_length, mesh->name);
    if (named.doubtful) {
        sl_draft_warn(draft, mesh->source,
                      "\"%.100s\" is read as solid, since its role is not at the end of its name",
                      name);
    }
    if (role == SL_ROLE_CLUSTER || role == SL_ROLE_PORCH) {
        draft->named_porch_count += role == SL_ROLE_PORCH;
        sl_draft_add_cluster(draft, &(sl_cluster){.name = name,
                                                  .source = mesh->source,
                                                  .placement = mesh->placement,
                                                  .flags = sl_role_flags(role),
                                                  .mesh = mesh->mesh});
    } else if (role == SL_ROLE_PORTAL || role == SL_ROLE_DOOR) {
        sl_draft_add_portal(draft, &(sl_portal){.name = name,
                                                .source = mesh->source,
                                                .placement = mesh->placement,
                                                .flags = sl_role_flags(role),
                                                .mesh = mesh->mesh});
    } else {
        sl_object object = *mesh;
        /* The volume takes the bare name. */
        object.name = sl_role_is_volume(role) ? sl_draft_text(draft, "%s", mesh->name) : name;
        add_object(draft, object, role);
    }
}

void sl_role_add_unnamed(sl_draft *draft, const sl_object *mesh) {
    const char *file = draft->path + sl_path_folder_length(draft->path);
    sl_object object = *mesh;
    object.name = sl_draft_text(draft, "%.*s", (int)(strrchr(file, '.') - file), file);
    add_object(draft, object, SL_ROLE_SOLID);
}

void sl_role_check_porches(sl_draft *draft) {
    bool has_rooms = draft->portals.count > 0 || draft->clusters.count > draft->named_porch_count;
    if (draft->clusters.count > 0 && !has_rooms && !draft->is_export) {
        const sl_cluster *porch = draft->clusters.items;
        sl_report(
            &draft->error, SL_INVALID, porch->source,
            "the name \"%.40s-porch\" makes a cluster, which blocks nothing, yet the file has no "
            "rooms or portals. If that is an accident, rename it, as to \"%.40s_porch\". If it is "
            "meant, add its portal, or serve it through a world file",
            porch->name, porch->name);
    }
}
