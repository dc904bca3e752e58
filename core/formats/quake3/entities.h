/* A map's entities: blocks of quoted keys and values, in text. */
#ifndef SL_Q3_ENTITIES_H
#define SL_Q3_ENTITIES_H

#include "map.h"

/* A string is empty if its key is missing, and cut short if it is longer. */
typedef struct sl_q3_entity {
    size_t offset; /* In the file. */
    char class_name[64];
    char target_name[64];
    char team[64];
    char target[64];
    sl_vec3 origin;
    sl_vec3 angles; /* Pitch, yaw and roll, in degrees. */
    double lip;     /* How much of a door or platform still shows when it has moved. */
    double height;  /* How far a platform moves, or NaN. */
    uint32_t spawn_flags;
    int32_t model;    /* One of the map's, or SL_NONE. */
    size_t first_key; /* In the keys of all entities. */
    size_t key_count;
    int32_t next_namesake; /* The next entity with its target name, or SL_NONE. */
} sl_q3_entity;

typedef struct sl_q3_entities {
    SL_ARRAY(sl_q3_entity) all;
    SL_ARRAY(sl_key) keys; /* With names in lower case, and whole values. */
    sl_names targets;      /* The first entity with each target name, in lower case. */
} sl_q3_entities;

/* Free them whether or not the map's draft has failed. */
sl_q3_entities sl_q3_entities_read(sl_q3_map *map);

void sl_q3_entities_free(sl_q3_entities *entities);

/* A name that ends in an underscore stands for all that begin with it. */
bool sl_q3_is_class(const sl_q3_entity *entity, const char *name);

/* The entity that this one targets, or NULL. */
const sl_q3_entity *sl_q3_find_target(const sl_q3_entities *entities, const sl_q3_entity *entity);

/* Gives a part the entity's keys. Those of the entities that it targets follow, as "target.origin",
 * "target2.origin" for a second one, and "target.target.origin" for what that targets in turn. */
void sl_q3_give_keys(sl_draft *draft, const sl_q3_entities *entities, const sl_q3_entity *entity,
                     sl_object *part);

#endif
