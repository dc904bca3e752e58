#include "flags.h"

const sl_flag_key sl_object_flag_keys[] = {
    {"blocks_sight", SL_OBJECT_BLOCKS_SIGHT},
    {"blocks_movement", SL_OBJECT_BLOCKS_MOVEMENT},
    {"ground", SL_OBJECT_GROUND},
    {"hidden", SL_OBJECT_HIDDEN},
    {"unclustered", SL_OBJECT_UNCLUSTERED},
    {"movable", SL_OBJECT_MOVABLE},
    {"two_sided", SL_OBJECT_TWO_SIDED},
    {"blocks_sight_by_layer", SL_OBJECT_BLOCKS_SIGHT_BY_LAYER},
    {"translucent", SL_OBJECT_TRANSLUCENT},
    {"opaque", SL_OBJECT_OPAQUE},
    {"indoors", SL_OBJECT_INDOORS},
    {NULL, 0},
};

const sl_flag_key sl_cluster_flag_keys[] = {
    {"parent_visible", SL_CLUSTER_PARENT_VISIBLE},
    {"visible_from_parent", SL_CLUSTER_VISIBLE_FROM_PARENT},
    {NULL, 0},
};

const sl_flag_key sl_portal_flag_keys[] = {
    {"door", SL_PORTAL_DOOR},
    {"keep_winding", SL_PORTAL_KEEP_WINDING},
    {NULL, 0},
};

void sl_state_opacity(sl_object *object, uint32_t stated) {
    uint32_t denied = stated & ~object->flags;
    if ((denied & SL_OBJECT_TRANSLUCENT) || (stated & object->flags & SL_OBJECT_OPAQUE)) {
        object->translucent = NULL;
    } else if (denied & SL_OBJECT_OPAQUE) {
        object->flags |= SL_OBJECT_TRANSLUCENT;
    } else if (stated & SL_OBJECT_TRANSLUCENT) {
        object->flags &= ~(uint32_t)SL_OBJECT_OPAQUE;
    }
}
