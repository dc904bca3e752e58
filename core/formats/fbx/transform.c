/* Within its parent, a model is placed by
 *
 *     T * Roffset * Rpivot * Rpre * R * inverse(Rpost) * inverse(Rpivot)
 *       * Soffset * Spivot * S * inverse(Spivot)
 *
 * Its origin is always carried by the parent's whole transform. Its axes depend on how it inherits
 * the parent's scale. */
#include "transform.h"

#include "common/nodes.h"
#include "common/numbers.h"

/* Capitals are the parent's rotation and scale, and small letters the child's. */
typedef enum inheritance {
    INHERIT_RrSs = 0,
    INHERIT_RSrs = 1,
    INHERIT_Rrs = 2, /* Without the parent's own scale, but with what the parent inherited. */
} inheritance;

static const sl_fbx_record *find_in(const sl_fbx_record *list, const char *name) {
    const sl_fbx_record *property = list ? list->first_child : NULL;
    while (property && strcmp(sl_fbx_value_at(property, 0).text, name) != 0) {
        property = property->next;
    }
    return property;
}

static const sl_fbx_record *find(sl_fbx_properties properties, const char *name) {
    const sl_fbx_record *own = find_in(properties.own, name);
    return own ? own : find_in(properties.defaults, name);
}

double sl_fbx_number(sl_fbx_properties properties, const char *name, double fallback) {
    const sl_fbx_record *property = find(properties, name);
    return property ? sl_fbx_value_at(property, SL_FBX_PROPERTY_VALUE).number : fallback;
}

sl_vec3 sl_fbx_vector(sl_fbx_properties properties, const char *name, double fallback) {
    const sl_fbx_record *property = find(properties, name);
    double xyz[3];
    for (size_t i = 0; i < 3; i++) {
        xyz[i] = property ? sl_fbx_value_at(property, SL_FBX_PROPERTY_VALUE + i).number : fallback;
    }
    return (sl_vec3){xyz[0], xyz[1], xyz[2]};
}

static sl_placement times(sl_placement outer, sl_placement inner) {
    return sl_placement_compose(outer.rows, inner.rows);
}

static sl_placement scaling(sl_vec3 scale) {
    return (sl_placement){{[0] = scale.x, [5] = scale.y, [10] = scale.z}};
}

static sl_placement moved_to(sl_placement placement, sl_vec3 origin) {
    placement.rows[3] = origin.x;
    placement.rows[7] = origin.y;
    placement.rows[11] = origin.z;
    return placement;
}

static sl_placement inverse_rotation(sl_placement rotation) {
    const double *m = rotation.rows;
    return (sl_placement){{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0}};
}

/* `order` names the axes, from the one that is turned about first. */
static sl_placement euler_rotation(sl_vec3 degrees, const char *order) {
    sl_placement rotation = sl_placement_compose(NULL, NULL);
    for (; *order; order++) {
        sl_vec3 axis = {*order == 'x', *order == 'y', *order == 'z'};
        rotation = times(sl_nodes_rotation(axis, sl_dot(axis, degrees)), rotation);
    }
    return rotation;
}

static sl_placement own_rotation(sl_fbx_properties model) {
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    sl_vec3 angles = sl_fbx_vector(model, "Lcl Rotation", 0);
    /* This switches off the order, and the rotations before and after. */
    if (sl_fbx_number(model, "RotationActive", 1) == 0 ||
        sl_fbx_number(model, "RotationSpaceForLimitOnly", 0) != 0) {
        return euler_rotation(angles, "xyz");
    }
    double order = sl_fbx_number(model, "RotationOrder", 0);
    sl_placement before = euler_rotation(sl_fbx_vector(model, "PreRotation", 0), "xyz");
    sl_placement after = euler_rotation(sl_fbx_vector(model, "PostRotation", 0), "xyz");
    sl_placement turn = euler_rotation(angles, orders[sl_is_index(order, 6) ? (size_t)order : 0]);
    return times(times(before, turn), inverse_rotation(after));
}

static sl_vec3 own_origin(sl_fbx_properties model, const sl_placement *rotation,
                          const sl_placement *scale) {
    sl_vec3 scaling_pivot = sl_fbx_vector(model, "ScalingPivot", 0);
    sl_vec3 rotation_pivot = sl_fbx_vector(model, "RotationPivot", 0);
    sl_vec3 point = sl_sub(scaling_pivot, sl_placement_point(scale, scaling_pivot));
    point = sl_add(point, sl_fbx_vector(model, "ScalingOffset", 0));
    point = sl_add(sl_placement_point(rotation, sl_sub(point, rotation_pivot)), rotation_pivot);
    point = sl_add(point, sl_fbx_vector(model, "RotationOffset", 0));
    return sl_add(point, sl_fbx_vector(model, "Lcl Translation", 0));
}

sl_fbx_transform sl_fbx_root_transform(void) {
    sl_placement identity = sl_placement_compose(NULL, NULL);
    return (sl_fbx_transform){identity, identity, identity, identity};
}

sl_fbx_transform sl_fbx_transform_of(sl_fbx_properties model, const sl_fbx_transform *parent) {
    sl_placement rotation = sl_nodes_place(NULL, own_rotation(model));
    double inherits = sl_fbx_number(model, "InheritType", INHERIT_RrSs);
    sl_fbx_transform made = {
        .rotation = times(parent->rotation, rotation),
        .stretch =
            inherits == INHERIT_Rrs ? parent->stretch : times(parent->stretch, parent->scale),
        .scale = scaling(sl_fbx_vector(model, "Lcl Scaling", 1)),
    };
    if (inherits == INHERIT_RSrs) {
        made.stretch = times(times(inverse_rotation(rotation), made.stretch), rotation);
    }
    sl_vec3 origin = sl_placement_point(&parent->world, own_origin(model, &rotation, &made.scale));
    made.world = moved_to(times(times(made.rotation, made.stretch), made.scale), origin);
    return made;
}

sl_placement sl_fbx_mesh_placement(sl_fbx_properties model, const sl_fbx_transform *transform) {
    sl_placement axes = times(euler_rotation(sl_fbx_vector(model, "GeometricRotation", 0), "xyz"),
                              scaling(sl_fbx_vector(model, "GeometricScaling", 1)));
    return sl_nodes_place(&transform->world,
                          moved_to(axes, sl_fbx_vector(model, "GeometricTranslation", 0)));
}
