/* Whether a walker stands too deep, by counting the faces that a slanted ray passes through. */
#ifndef ORACLE_LIQUIDS_H
#define ORACLE_LIQUIDS_H

#include "oracle/oracle.h"

typedef struct oracle_liquid {
    oracle_point (*triangles)[3];
    size_t triangle_count;
    oracle_point low, high;
    bool is_harmful;
} oracle_liquid;

typedef struct oracle_liquids {
    oracle_liquid *items;
    size_t count;
} oracle_liquids;

/* The scene's liquids must be closed meshes, in no placed system. */
oracle_liquids oracle_liquids_create(const sl_scene *scene);
void oracle_liquids_destroy(oracle_liquids *liquids);

bool oracle_is_in_liquid(const oracle_liquids *liquids, oracle_point point, bool only_harmful);

#endif
