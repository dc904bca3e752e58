/* Where an FBX model stands. */
#ifndef SL_FBX_TRANSFORM_H
#define SL_FBX_TRANSFORM_H

#include "math/placement.h"
#include "records.h"

/* An object's "Properties70", and those of its class's template. Either may be NULL. */
typedef struct sl_fbx_properties {
    const sl_fbx_record *own;
    const sl_fbx_record *defaults;
} sl_fbx_properties;

enum {
    SL_FBX_PROPERTY_VALUE = 4 /* A property has its name, two types and flags before its values. */
};

double sl_fbx_number(sl_fbx_properties properties, const char *name, double fallback);
sl_vec3 sl_fbx_vector(sl_fbx_properties properties, const char *name, double fallback);

/* A child may inherit these apart. Before translation, world = rotation * stretch * scale. */
typedef struct sl_fbx_transform {
    sl_placement world;
    sl_placement rotation; /* Its own and all its ancestors'. */
    sl_placement stretch;  /* The scale that it inherited, seen along its own axes. */
    sl_placement scale;    /* Its own. */
} sl_fbx_transform;

sl_fbx_transform sl_fbx_root_transform(void);

sl_fbx_transform sl_fbx_transform_of(sl_fbx_properties model, const sl_fbx_transform *parent);

/* Where the model's meshes stand. Its children do not inherit this. */
sl_placement sl_fbx_mesh_placement(sl_fbx_properties model, const sl_fbx_transform *transform);

#endif
