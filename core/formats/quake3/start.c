#include "start.h"

#include <math.h>

enum {
    DOOR_STARTS_OPEN = 1 /* In "spawnflags". */
};

/* The columns are forward, left and up. Angles are pitch (downward), yaw and roll, in degrees. */
static void turn_by(sl_vec3 angles, sl_vec3 columns[3]) {
    sl_vec3 radians = sl_scale(angles, SL_RADIANS_PER_DEGREE);
    sl_vec3 s = {sin(radians.x), sin(radians.y), sin(radians.z)};
    sl_vec3 c = {cos(radians.x), cos(radians.y), cos(radians.z)};
    columns[0] = (sl_vec3){c.x * c.y, c.x * s.y, -s.x};
    columns[1] = (sl_vec3){s.z * s.x * c.y - c.z * s.y, s.z * s.x * s.y + c.z * c.y, s.z * c.x};
    columns[2] = sl_cross(columns[0], columns[1]);
}

static sl_vec3 door_direction(sl_vec3 angles) {
    if (angles.x == 0 && angles.z == 0 && (angles.y == -1 || angles.y == -2)) {
        return (sl_vec3){0, 0, angles.y == -1 ? 1 : -1};
    }
    sl_vec3 columns[3];
    turn_by(angles, columns);
    return columns[0];
}

/* How far a model slides to clear its own box, less its lip. The game widens the box by one unit
 * on each side. */
static double travel(const sl_q3_map *map, const sl_q3_entity *entity, sl_vec3 direction) {
    sl_vec3 size = sl_add(map->models[entity->model].size, (sl_vec3){2, 2, 2});
    return sl_dot(sl_abs(direction), size) - entity->lip;
}

static sl_vec3 start_position(const sl_q3_map *map, const sl_q3_entities *entities,
                              const sl_q3_entity *entity) {
    sl_vec3 position = entity->origin;
    if (sl_q3_is_class(entity, "func_door") && entity->spawn_flags & DOOR_STARTS_OPEN) {
        sl_vec3 direction = door_direction(entity->angles);
        position = sl_add(position, sl_scale(direction, travel(map, entity, direction)));
    } else if (sl_q3_is_class(entity, "func_plat")) {
        position.z -=
            isnan(entity->height) ? travel(map, entity, (sl_vec3){0, 0, 1}) : entity->height;
    } else if (sl_q3_is_class(entity, "func_train")) {
        const sl_q3_entity *corner = sl_q3_find_target(entities, entity);
        position = corner ? corner->origin : position;
    }
    return position;
}

const double *sl_q3_start_placement(sl_q3_map *map, const sl_q3_entities *entities,
                                    const sl_q3_entity *entity) {
    sl_vec3 at = entity->model == SL_NONE ? entity->origin : start_position(map, entities, entity);
    sl_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (sl_q3_is_class(entity, "func_pendulum")) {
        turn_by(entity->angles, axes);
    }
    const double rows[3][4] = {{axes[0].x, axes[1].x, axes[2].x, at.x},
                               {axes[0].y, axes[1].y, axes[2].y, at.y},
                               {axes[0].z, axes[1].z, axes[2].z, at.z}};
    return sl_draft_copy(map->draft, rows, 12, sizeof(double));
}
