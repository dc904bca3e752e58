#include "world_file.h"

#include "common/keys.h"

sl_axis sl_read_up(const sl_json *entry, sl_axis fallback) {
    return sl_json_choice(entry, "up", "y z", fallback == SL_AXIS_Z) ? SL_AXIS_Z : SL_AXIS_Y;
}

bool sl_read_clockwise(const sl_json *entry, bool fallback) {
    return sl_json_choice(entry, "winding", "anticlockwise clockwise counterclockwise", fallback) ==
           1;
}

const char *sl_read_name(const sl_json *entry) {
    return sl_draft_text(entry->draft, "%s", sl_json_string(entry, "name", ""));
}

void sl_read_keys(const sl_json *entry, const sl_key **keys, size_t *count) {
    const json_t *members = sl_json_member(entry, "keys").value;
    if (members && !json_is_object(members)) {
        sl_json_fail(entry, "keys", SL_INVALID, "must be an object, such as {\"angle\": 90}");
    }
    sl_keys_add_json(entry->draft, members, keys, count);
}

const double *sl_compose_placements(sl_draft *draft, const double *outer, const double *inner) {
    if (!outer || !inner) {
        return outer ? outer : inner;
    }
    sl_placement placement = sl_placement_compose(outer, inner);
    return sl_draft_copy(draft, placement.rows, 12, sizeof *placement.rows);
}

sl_placement sl_yaw(sl_axis up, double degrees) {
    degrees = fmod(degrees, 360);
    double s = sin(degrees * SL_RADIANS_PER_DEGREE);
    double c = cos(degrees * SL_RADIANS_PER_DEGREE);
    if (fmod(degrees, 90) == 0) {
        s = round(s);
        c = round(c);
    }
    return up == SL_AXIS_Z ? (sl_placement){{c, -s, 0, 0, s, c, 0, 0, 0, 0, 1, 0}}
                           : (sl_placement){{c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 0}};
}

static sl_placement read_rotation(const sl_json *entry) {
    if (!sl_json_has(entry, "quaternion")) {
        return sl_yaw(entry->draft->scene.up, sl_json_number(entry, "yaw_degrees", 0));
    }
    if (sl_json_has(entry, "yaw_degrees")) {
        sl_json_fail(entry, NULL, SL_INVALID, "give \"yaw_degrees\" or \"quaternion\", not both");
    }
    double q[4] = {0, 0, 0, 1};
    sl_json_numbers(entry, "quaternion", q, 4);
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    /* Typed digits are rounded, but an axis with an angle is something else. */
    if (fabs(length - 1) > 0.02) {
        sl_json_fail(entry, "quaternion", SL_INVALID, "must have length 1, but has %g", length);
        length = 1;
    }
    const double unit[4] = {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    return sl_placement_from_parts((sl_vec3){0, 0, 0}, unit, (sl_vec3){1, 1, 1});
}

static sl_placement read_parts(const sl_json *entry) {
    sl_vec3 scale = {1, 1, 1};
    if (json_is_array(sl_json_member(entry, "scale").value)) {
        scale = sl_json_vec3(entry, "scale", scale);
    } else {
        scale = sl_scale(scale, sl_json_number(entry, "scale", 1));
    }
    const double scaled[12] = {[0] = scale.x, [5] = scale.y, [10] = scale.z};
    sl_placement rotation = read_rotation(entry);
    sl_placement placement = sl_placement_compose(rotation.rows, scaled);
    sl_vec3 position = sl_json_vec3(entry, "position", (sl_vec3){0, 0, 0});
    placement.rows[3] = position.x;
    placement.rows[7] = position.y;
    placement.rows[11] = position.z;
    return placement;
}

static sl_placement read_matrix(const sl_json *entry) {
    sl_placement placement = {{0}};
    sl_json rows = sl_json_member(entry, "matrix");
    if (json_array_size(rows.value) != 3) {
        sl_json_fail(&rows, NULL, SL_INVALID, "must be a list of 3 rows, of 4 numbers each");
    }
    for (size_t i = 0; i < 3; i++) {
        sl_json row = sl_json_item(&rows, i);
        sl_json_numbers(&row, NULL, placement.rows + 4 * i, 4);
    }
    return placement;
}

const double *sl_read_placement(const sl_json *entry) {
    bool has_matrix = sl_json_has(entry, "matrix");
    bool has_parts = sl_json_has(entry, "position") || sl_json_has(entry, "yaw_degrees") ||
                     sl_json_has(entry, "quaternion") || sl_json_has(entry, "scale");
    if (!has_matrix && !has_parts) {
        return NULL;
    }
    if (has_matrix && has_parts) {
        sl_json_fail(entry, "matrix", SL_INVALID,
                     "cannot be combined with a position, a rotation or a scale");
    }
    sl_placement placement = has_matrix ? read_matrix(entry) : read_parts(entry);
    if (sl_placement_determinant(&placement) == 0) {
        sl_json_fail(entry, has_matrix ? "matrix" : "scale", SL_INVALID, "flattens everything");
    }
    return sl_draft_copy(entry->draft, placement.rows, 12, sizeof *placement.rows);
}
