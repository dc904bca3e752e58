/* Tables of placements, which place an entry's file once for each row. */
#include "world_file.h"

#include "common/input.h"
#include "rows/rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum {
    MAX_TABLE_MEBIBYTES = 2048,
    /* The columns, after x, y and z. */
    YAW = 3,
    SCALE,
    NAME,
    MATRIX,
    COLUMN_COUNT = MATRIX + 9,
};

static const char *const columns[] = {"x", "y", "z", NULL};
static const char *const optional_columns[] = {"yawdegrees|yawdeg|yaw",
                                               "scale",
                                               "name",
                                               "m11",
                                               "m12",
                                               "m13",
                                               "m21",
                                               "m22",
                                               "m23",
                                               "m31",
                                               "m32",
                                               "m33",
                                               NULL};

typedef struct table_reader {
    sl_draft *draft;
    const char *name;
    sl_rows *rows;
    sl_placement_rows found;
    sl_error error;
} table_reader;

/* The header is searched in lower case, with _ around each word: localRot.x is _local_rot_x_. */
static bool has_word(const char *header, const char *const *words) {
    char text[128] = "_";
    size_t length = 1;
    for (const unsigned char *each = (const unsigned char *)header;
         *each && length + 3 < sizeof text; each++) {
        if (isupper(each[0]) && length > 1 && islower(each[-1])) {
            text[length++] = '_';
        }
        text[length++] = isalpha(*each) ? (char)tolower(*each) : '_';
    }
    text[length] = '_';
    while (*words && !strstr(text, *words)) {
        words++;
    }
    return *words;
}

/* Other columns are the user's own, and are ignored. But if one seems to turn or size the mesh,
 * ignoring it would silently place everything wrong. */
static sl_status check_columns(table_reader *self) {
    static const char *const turning[] = {
        "yaw",    "pitch",   "_roll",   "rotat",       "_rot",  "xrot",  "yrot",  "zrot",
        "_angle", "heading", "_facing", "orientation", "_quat", "euler", "scale", "scaling",
        "_size",  "_rx_",    "_ry_",    "_rz_",        "_sx_",  "_qx_",  NULL};
    static const char *const radians[] = {"_rad", NULL};
    const sl_rows *rows = self->rows;
    for (size_t i = 0; i < sl_rows_width(rows); i++) {
        size_t column = sl_rows_column_at(rows, i);
        const char *header = sl_rows_name(rows, i);
        if (column == YAW ? has_word(header, radians)
                          : column == SIZE_MAX && has_word(header, turning)) {
            return SL_FAIL(&self->error, SL_INVALID,
                           "%.200s: the column '%.60s' cannot be read; a placement is turned by "
                           "yaw_degrees and sized by scale, or else by a matrix, m11 to m33",
                           self->name, header);
        }
    }
    size_t matrix_count = 0;
    for (size_t column = MATRIX; column < COLUMN_COUNT; column++) {
        matrix_count += sl_rows_has(rows, column);
    }
    if (matrix_count > 0 &&
        (matrix_count < 9 || sl_rows_has(rows, YAW) || sl_rows_has(rows, SCALE))) {
        return SL_FAIL(&self->error, SL_INVALID,
                       "%.200s: a matrix needs all of m11 to m33, and no yaw_degrees or scale",
                       self->name);
    }
    return SL_OK;
}

/* An empty yaw or scale keeps its default. */
static sl_status read_numbers(table_reader *self, double numbers[COLUMN_COUNT]) {
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        const char *field = sl_rows_field(self->rows, column);
        if (column == NAME || !field || (!*field && (column == YAW || column == SCALE))) {
            continue;
        }
        SL_TRY(sl_rows_precise_number(self->rows, column, &numbers[column], &self->error));
        if (!(fabs(numbers[column]) <= SL_MAX_COORDINATE)) {
            return SL_ROWS_FAIL(self->rows, &self->error, "'%.60s' is not a number within 2^30",
                                field);
        }
    }
    return SL_OK;
}

static sl_status add_row(table_reader *self) {
    double numbers[COLUMN_COUNT] = {[SCALE] = 1};
    SL_TRY(read_numbers(self, numbers));
    if (self->found.count == SL_MAX_OBJECTS) {
        return SL_FAIL(&self->error, SL_LIMIT, "%.200s: a table may have at most %d rows",
                       self->name, SL_MAX_OBJECTS);
    }
    const char *name = sl_rows_field(self->rows, NAME);
    if (name && u8_check((const uint8_t *)name, strlen(name))) {
        return SL_ROWS_FAIL(self->rows, &self->error, "%s",
                            "the name is not UTF-8; save the table as \"CSV UTF-8\"");
    }
    sl_placement_row row = {sl_yaw(self->draft->scene.up, numbers[YAW]),
                            .line = sl_rows_line(self->rows),
                            .name = name && *name ? sl_draft_text(self->draft, "%s", name) : NULL};
    bool has_matrix = sl_rows_has(self->rows, MATRIX);
    for (size_t axis = 0; axis < 3; axis++) {
        double *entries = &row.placement.rows[4 * axis];
        for (size_t i = 0; i < 3; i++) {
            entries[i] = has_matrix ? numbers[MATRIX + 3 * axis + i] : entries[i] * numbers[SCALE];
        }
        entries[3] = numbers[axis];
    }
    if (sl_placement_determinant(&row.placement) == 0) {
        return SL_ROWS_FAIL(self->rows, &self->error, "%s flattens everything",
                            has_matrix ? "the matrix" : "a scale of 0");
    }
    return SL_PUSH(self->found, row) ? SL_OK : SL_FAIL_MEMORY(&self->error);
}

static sl_status read_rows(table_reader *self, FILE *file, bool decimal_comma) {
    sl_row_format format = {columns, optional_columns, .decimal_comma = decimal_comma};
    SL_TRY(sl_rows_open(file, self->name, &format, &self->rows, &self->error));
    SL_TRY(check_columns(self));
    for (bool found = true; found;) {
        size_t changes = sl_rows_header_changes(self->rows);
        SL_TRY(sl_rows_next(self->rows, (float[3]){0}, &found, &self->error));
        SL_TRY(sl_rows_header_changes(self->rows) > changes ? check_columns(self) : SL_OK);
        SL_TRY(found ? add_row(self) : SL_OK);
    }
    return SL_OK;
}

/* A spreadsheet puts semicolons between the fields where numbers have decimal commas. */
static void try_decimal_commas(table_reader *self, FILE *file) {
    table_reader second = {self->draft, self->name, .rows = NULL};
    bool is_rewound = fseek(file, 0, SEEK_SET) == 0;
    if (is_rewound &&
        (read_rows(&second, file, true) != SL_INVALID || second.found.count > self->found.count)) {
        table_reader first = *self;
        *self = second;
        second = first;
    }
    sl_rows_close(second.rows);
    free(second.found.items);
}

sl_placement_rows sl_read_placement_table(const sl_json *entry, const char **name) {
    sl_draft *draft = entry->draft;
    *name = sl_path_with_slashes(draft, sl_json_string(entry, "placements", ""));
    table_reader self = {draft, *name, .rows = NULL};
    uint64_t size;
    FILE *file = sl_ok(&draft->error)
                     ? sl_input_open(&draft->options, &self.error, sl_path_beside(draft, *name),
                                     *name, MAX_TABLE_MEBIBYTES, &size)
                     : NULL;
    if (file) {
        if (size == 0) {
            sl_error_set(&self.error, SL_INVALID, "%.200s is empty, without even a header", *name);
        } else if (read_rows(&self, file, false) == SL_INVALID && self.rows &&
                   sl_rows_separator(self.rows) == ';') {
            try_decimal_commas(&self, file);
        }
        fclose(file);
    }
    sl_rows_close(self.rows);
    if (!sl_ok(&self.error)) {
        sl_json_fail(entry, "placements", self.error.status, "%s", self.error.message);
    } else if (self.found.count == 0) {
        sl_draft_warn(draft, sl_json_source(entry), "%.200s has no rows, so nothing is placed",
                      *name);
    }
    return self.found;
}

/* Each row has added as many parts as the next. `names` lie `stride` bytes apart. */
static void name_parts(sl_draft *draft, const sl_placed_file *placed, sl_part_range range,
                       char *names, size_t stride, bool has_one_part) {
    size_t each = (range.end - range.first) / placed->row_count;
    for (size_t i = range.first; i < range.end; i++) {
        const char *given = placed->row_names[(i - range.first) / each];
        const char **name = (const char **)(void *)(names + i * stride);
        if (given && has_one_part) {
            *name = sl_draft_text(draft, "%s%s", placed->prefix, given);
        } else if (given) {
            *name = sl_draft_text(draft, "%s%s/%s", placed->prefix, given,
                                  *name ? *name + strlen(placed->prefix) : "");
        }
    }
}

void sl_name_placed_rows(sl_world_file *world, const sl_placed_file *placed,
                         sl_part_range of_meshes) {
    sl_draft *draft = world->draft;
    if (!placed->row_names || !sl_ok(&draft->error)) {
        return;
    }
    bool one = placed->objects.end - placed->objects.first == placed->row_count;
    name_parts(draft, placed, placed->objects, (char *)draft->objects.items, sizeof(sl_object),
               one);
    name_parts(draft, placed, placed->clusters, (char *)draft->clusters.items, sizeof(sl_cluster),
               false);
    sl_name_clusters(world, placed->clusters);
    name_parts(draft, placed, placed->portals, (char *)draft->portals.items, sizeof(sl_portal),
               false);
    name_parts(draft, placed, placed->volumes, (char *)draft->volumes.items, sizeof(sl_volume),
               false);
    name_parts(draft, placed, of_meshes, (char *)draft->volumes.items, sizeof(sl_volume), one);
}
