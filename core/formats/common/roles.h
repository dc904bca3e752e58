/* Mesh files give each mesh its role by the end of its name, as in "hall-cluster". */
#ifndef SL_ROLES_H
#define SL_ROLES_H

#include "draft.h"

typedef enum sl_role {
    SL_ROLE_SOLID = 0,
    SL_ROLE_WALK,
    SL_ROLE_MARKER,
    SL_ROLE_WATER,
    SL_ROLE_SLIME,
    SL_ROLE_LAVA,
    SL_ROLE_TRIGGER,
    SL_ROLE_CLUSTER,
    SL_ROLE_PORCH,
    SL_ROLE_PORTAL,
    SL_ROLE_DOOR,
} sl_role;

static inline bool sl_role_is_volume(sl_role role) {
    return role >= SL_ROLE_WATER && role <= SL_ROLE_TRIGGER;
}

/* How an exported OBJ file begins. */
#define SL_EXPORT_MARK "# A Sightline world."

enum {
    SL_OBJECT_WALK = SL_OBJECT_GROUND | SL_OBJECT_HIDDEN,

    /* Only drafts have these bits, which hold an sl_volume_kind until sl_settle_volumes. */
    SL_OBJECT_VOLUME_SHIFT = 26,
    SL_OBJECT_VOLUME_KIND = 7 << SL_OBJECT_VOLUME_SHIFT,

    /* Only drafts have these, until sl_settle_ground. */
    SL_OBJECT_GROUND_UNSTATED = 1 << 29, /* Nothing but its name says whether it is ground. */
    SL_OBJECT_NAMED_WALK = 1 << 30,
};

typedef struct sl_named_role {
    sl_role role;
    size_t name_length; /* Without the role and what follows it. */
    bool doubtful;      /* Solid, but only because "_frame" or the like follows a role. */
} sl_named_role;

sl_named_role sl_role_of(const char *name);

/* Adds a cluster, a portal or an object, as the name says. `mesh` gives the name, source,
 * placement, mesh, box and surfaces. */
void sl_role_add(sl_draft *draft, const sl_object *mesh);

/* Adds a solid object named after the file, since "moon-walk.obj" is not meant as a role. */
void sl_role_add_unnamed(sl_draft *draft, const sl_object *mesh);

/* Refuses a file whose only sign of rooms is a porch, which must then be a solid's ordinary name.
 */
void sl_role_check_porches(sl_draft *draft);

/* What a name ends with. Empty for a solid. */
const char *sl_role_ending(sl_role role);

/* The flags that a role gives its cluster, portal or object. */
uint32_t sl_role_flags(sl_role role);

#endif
