/* An FBX file's objects, and the connections that make a tree of them. */
#ifndef SL_FBX_OBJECTS_H
#define SL_FBX_OBJECTS_H

#include "transform.h"

/* An object under its own id, or under that of an object that it is connected to. */
typedef struct sl_fbx_entry {
    int64_t id;
    size_t order;
    const sl_fbx_record *object;
} sl_fbx_entry;

typedef SL_ARRAY(sl_fbx_entry) sl_fbx_entries; /* Sorted by id, and then in the file's order. */

typedef struct sl_fbx_run {
    const sl_fbx_entry *first, *end;
} sl_fbx_run;

typedef struct sl_fbx_objects {
    sl_fbx_entries children;
    sl_fbx_entries parent_models;
    sl_fbx_entries translucent_materials;
    const sl_fbx_record *model_defaults;
} sl_fbx_objects;

/* Free them whether or not the draft has failed. */
sl_fbx_objects sl_fbx_index_objects(const sl_fbx_file *file);

void sl_fbx_free_objects(sl_fbx_objects *objects);

/* Whether the object is of that class, and of that subclass unless it is NULL. */
bool sl_fbx_is(const sl_fbx_record *object, const char *class_name, const char *subclass);

/* What is connected to an object, or for NULL to the scene. */
sl_fbx_run sl_fbx_held_by(const sl_fbx_objects *objects, const sl_fbx_record *object);

/* The first such object that it holds, or NULL. */
const sl_fbx_record *sl_fbx_first_held(const sl_fbx_objects *objects, const sl_fbx_record *object,
                                       const char *class_name, const char *subclass);

sl_fbx_properties sl_fbx_model_properties(const sl_fbx_objects *objects,
                                          const sl_fbx_record *model);

bool sl_fbx_is_translucent(const sl_fbx_objects *objects, const sl_fbx_record *material);

/* Where a model stands, found through its ancestors. */
sl_placement sl_fbx_world_placement(const sl_fbx_objects *objects, const sl_fbx_record *model);

#endif
