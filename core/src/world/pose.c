#include "world/pose.h"

typedef struct quaternion {
    sl_vec3 axis; /* Its length is the sine of half the angle. */
    double cosine;
} quaternion;

static quaternion rotation_of(const sl_pose *pose) {
    sl_vec3 axis = sl_vec3_load(pose->rotation);
    double cosine = pose->rotation[3];
    double length = sqrt(sl_dot(axis, axis) + cosine * cosine);
    return (quaternion){{axis.x / length, axis.y / length, axis.z / length}, cosine / length};
}

/* Turns by `first`, and then by `second`. */
static quaternion compose(quaternion second, quaternion first) {
    return (quaternion){
        sl_add(sl_add(sl_scale(first.axis, second.cosine), sl_scale(second.axis, first.cosine)),
               sl_cross(second.axis, first.axis)),
        second.cosine * first.cosine - sl_dot(second.axis, first.axis)};
}

static sl_placement placement_of(const sl_pose *pose) {
    quaternion turn = rotation_of(pose);
    return sl_placement_from_parts(
        sl_vec3_load(pose->position),
        (const double[]){turn.axis.x, turn.axis.y, turn.axis.z, turn.cosine},
        sl_vec3_load(pose->scale));
}

static bool only_slides(const sl_pose *from, const sl_pose *to) {
    bool is_same = from->rotation[3] == to->rotation[3];
    for (int axis = 0; axis < 3; axis++) {
        is_same &=
            from->rotation[axis] == to->rotation[axis] && from->scale[axis] == to->scale[axis];
    }
    return is_same;
}

static sl_vec3 shift_of(const sl_pose *from, const sl_pose *to) {
    return sl_sub(sl_vec3_load(to->position), sl_vec3_load(from->position));
}

void sl_pose_apply(const sl_pose *pose, sl_placed_mesh *placed) {
    quaternion turn = rotation_of(pose);
    sl_placed_mesh_pose(placed, sl_vec3_load(pose->position),
                        (const double[]){turn.axis.x, turn.axis.y, turn.axis.z, turn.cosine},
                        sl_vec3_load(pose->scale));
}

/* How far a point has gone along its arc, if the whole turn takes it along the chord. */
static sl_vec3 along_arc(sl_vec3 chord, sl_vec3 axis, double half_angle, double fraction) {
    sl_vec3 along = sl_scale(axis, sl_dot(chord, axis));
    double lag = (fraction - 1) * half_angle;
    sl_vec3 across =
        sl_add(sl_scale(sl_sub(chord, along), cos(lag)), sl_scale(sl_cross(axis, chord), sin(lag)));
    return sl_add(sl_scale(along, fraction),
                  sl_scale(across, sin(fraction * half_angle) / sin(half_angle)));
}

sl_pose sl_pose_between(const sl_pose *from, const sl_pose *to, double fraction) {
    sl_pose pose = *from;
    quaternion start = rotation_of(from);
    quaternion turn =
        compose(rotation_of(to), (quaternion){sl_scale(start.axis, -1), start.cosine});
    double half_angle = atan2(sl_length(turn.axis), fabs(turn.cosine));
    sl_vec3 shift = sl_scale(shift_of(from, to), fraction);
    if (half_angle > 0x1p-40) {
        sl_vec3 axis = sl_scale(sl_normalize(turn.axis), copysign(1, turn.cosine));
        double part = fraction * half_angle;
        quaternion now = compose((quaternion){sl_scale(axis, sin(part)), cos(part)}, start);
        sl_vec3_store(pose.rotation, now.axis);
        pose.rotation[3] = (float)now.cosine;
        shift = along_arc(shift_of(from, to), axis, half_angle, fraction);
    }
    sl_vec3_store(pose.position, sl_add(sl_vec3_load(from->position), shift));
    sl_vec3_store(pose.scale,
                  sl_lerp(sl_vec3_load(from->scale), sl_vec3_load(to->scale), fraction));
    return pose;
}

double sl_pose_travel(const sl_pose *from, const sl_pose *to, const sl_placed_mesh *placed) {
    if (only_slides(from, to)) {
        return sl_length(shift_of(from, to));
    }
    sl_placement start = placement_of(from);
    sl_placement change = placement_of(to);
    for (int i = 0; i < 12; i++) {
        change.rows[i] -= start.rows[i];
    }
    sl_box chords = sl_placement_box(&change, sl_placed_mesh_own_bounds(placed));
    /* An arc of up to half a turn is at most pi / 2 times as long as its chord. */
    return acos(0) * sl_length(sl_add(sl_abs(sl_box_center(&chords)), sl_box_half_size(&chords)));
}

sl_box sl_pose_swept_bounds(const sl_pose *from, const sl_pose *to, const sl_placed_mesh *placed) {
    sl_placement start = placement_of(from);
    sl_box bounds = sl_placement_box(&start, sl_placed_mesh_own_bounds(placed));
    sl_box_add_box(&bounds, &placed->bounds);
    return only_slides(from, to) ? bounds
                                 : sl_box_padded(bounds, sl_pose_travel(from, to, placed) / 2);
}

sl_vec3 sl_pose_carry(const sl_pose *from, const sl_pose *to, sl_vec3 point) {
    if (only_slides(from, to)) {
        return shift_of(from, to);
    }
    sl_placement start = placement_of(from);
    sl_placement end = placement_of(to);
    sl_vec3 offset = sl_sub(point, sl_vec3_load(from->position));
    double local[3];
    /* A placement's columns are at right angles. */
    for (int axis = 0; axis < 3; axis++) {
        sl_vec3 column = {start.rows[axis], start.rows[4 + axis], start.rows[8 + axis]};
        double squared = sl_dot(column, column);
        local[axis] = squared > 0 ? sl_dot(column, offset) / squared : 0;
    }
    return sl_sub(sl_placement_point(&end, (sl_vec3){local[0], local[1], local[2]}), point);
}
