#include "raw_map.h"

#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const size_t record_bytes[] = {
    [SHADERS] = 72, [PLANES] = 16, [NODES] = 36,    [LEAVES] = 48, [MODELS] = 40,
    [BRUSHES] = 12, [SIDES] = 8,   [VERTICES] = 44, [FACES] = 104};

static const uint8_t *record(const raw_map *map, int lump, int32_t index) {
    uint32_t start;
    memcpy(&start, map->data + 8 + 8 * lump, sizeof start);
    return map->data + start + record_bytes[lump] * (size_t)index;
}

static int32_t field(const raw_map *map, int lump, int32_t index, size_t offset) {
    int32_t value;
    memcpy(&value, record(map, lump, index) + offset, sizeof value);
    return value;
}

static double distance(const raw_map *map, int32_t index, const float point[3]) {
    float plane[4];
    memcpy(plane, record(map, PLANES, index), sizeof plane);
    return (double)plane[0] * point[0] + (double)plane[1] * point[1] + (double)plane[2] * point[2] -
           plane[3];
}

static int32_t contents_of(const raw_map *map, int32_t brush) {
    return field(map, SHADERS, field(map, BRUSHES, brush, 8), 68);
}

raw_map raw_map_read(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0);
    raw_map map = {.size = (size_t)ftell(file)};
    map.data = malloc(map.size);
    rewind(file);
    require(map.data && fread(map.data, 1, map.size, file) == map.size);
    fclose(file);
    return map;
}

size_t raw_map_solid_brushes(const raw_map *map) {
    size_t count = 0;
    for (int32_t i = 0; i < field(map, MODELS, 0, 36); i++) {
        count += (contents_of(map, field(map, MODELS, 0, 32) + i) & RAW_SOLID) != 0;
    }
    return count;
}

int32_t raw_map_locate(const raw_map *map, const float point[3]) {
    int32_t child = 0;
    while (child >= 0) {
        child = field(map, NODES, child,
                      distance(map, field(map, NODES, child, 0), point) >= 0 ? 4 : 8);
    }
    return field(map, LEAVES, -1 - child, 0);
}

bool raw_map_in_passable_brush(const raw_map *map, const float point[3]) {
    bool is_in = false;
    int32_t first = field(map, MODELS, 0, 32);
    for (int32_t brush = first; !is_in && brush < first + field(map, MODELS, 0, 36); brush++) {
        is_in = contents_of(map, brush) == 0;
        for (int32_t i = 0; is_in && i < field(map, BRUSHES, brush, 4); i++) {
            int32_t plane = field(map, SIDES, field(map, BRUSHES, brush, 0) + i, 0);
            is_in = distance(map, plane, point) <= 0;
        }
    }
    return is_in;
}

/* How far the box reaches behind a plane that its origin is on. */
static double reach(const raw_map *map, int32_t index, const float box[6]) {
    float normal[3];
    memcpy(normal, record(map, PLANES, index), sizeof normal);
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum -= (double)normal[axis] * box[normal[axis] < 0 ? 3 + axis : axis];
    }
    return sum;
}

double raw_map_trace(const raw_map *map, const float from[3], const float to[3], int32_t contents,
                     double growth) {
    return raw_map_trace_box(map, from, to, (const float[6]){0}, contents, growth);
}

double raw_map_trace_box(const raw_map *map, const float from[3], const float to[3],
                         const float box[6], int32_t contents, double growth) {
    double nearest = INFINITY;
    int32_t first = field(map, MODELS, 0, 32);
    for (int32_t brush = first; brush < first + field(map, MODELS, 0, 36); brush++) {
        double enter = 0;
        double leave = contents_of(map, brush) & contents ? 1 : -1;
        for (int32_t i = 0; i < field(map, BRUSHES, brush, 4) && enter <= leave; i++) {
            int32_t plane = field(map, SIDES, field(map, BRUSHES, brush, 0) + i, 0);
            double offset = growth + reach(map, plane, box);
            double start = distance(map, plane, from) - offset;
            double end = distance(map, plane, to) - offset;
            if (start > 0) {
                enter = end > 0 ? INFINITY : fmax(enter, start / (start - end));
            } else if (end > 0) {
                leave = fmin(leave, start / (start - end));
            }
        }
        nearest = enter <= leave ? fmin(nearest, enter) : nearest;
    }
    return nearest;
}

static double determinant(const double *a, const double *b, const double *c, int i, int j, int k) {
    return a[i] * (b[j] * c[k] - b[k] * c[j]) - a[j] * (b[i] * c[k] - b[k] * c[i]) +
           a[k] * (b[i] * c[j] - b[j] * c[i]);
}

/* Whether some three of the planes meet in a point that is behind all. */
static bool have_a_corner(double (*planes)[4], int32_t count) {
    for (int32_t triple = 0; triple < count * count * count; triple++) {
        const double *a = planes[triple / (count * count)];
        const double *b = planes[triple / count % count];
        const double *c = planes[triple % count];
        double whole = a < b && b < c ? determinant(a, b, c, 0, 1, 2) : 0;
        bool is_behind = fabs(whole) > 1e-9;
        for (int32_t i = 0; is_behind && i < count; i++) {
            double height = planes[i][0] * determinant(a, b, c, 3, 1, 2) +
                            planes[i][1] * determinant(a, b, c, 0, 3, 2) +
                            planes[i][2] * determinant(a, b, c, 0, 1, 3);
            is_behind = height / whole <= planes[i][3] + 1e-6;
        }
        if (is_behind) {
            return true;
        }
    }
    return false;
}

bool raw_map_box_overlaps(const raw_map *map, const float point[3], const float box[6],
                          int32_t contents, double growth) {
    double planes[6 + 256][4] = {0}; /* Measured from the point. */
    for (int side = 0; side < 6; side++) {
        planes[side][side % 3] = side < 3 ? -1 : 1;
        planes[side][3] = planes[side][side % 3] * box[side] + growth;
    }
    int32_t first = field(map, MODELS, 0, 32);
    for (int32_t brush = first; brush < first + field(map, MODELS, 0, 36); brush++) {
        int32_t count = field(map, BRUSHES, brush, 4);
        bool is_near = contents_of(map, brush) & contents;
        require(count <= 256);
        for (int32_t i = 0; is_near && i < count; i++) {
            int32_t plane = field(map, SIDES, field(map, BRUSHES, brush, 0) + i, 0);
            float normal[3];
            memcpy(normal, record(map, PLANES, plane), sizeof normal);
            double height = distance(map, plane, point);
            memcpy(planes[6 + i], (double[]){normal[0], normal[1], normal[2], -height},
                   sizeof *planes);
            is_near = height <= reach(map, plane, box) + 2 * fabs(growth);
        }
        if (is_near && have_a_corner(planes, 6 + count)) {
            return true;
        }
    }
    return false;
}

bool raw_map_near_patch(const raw_map *map, const float point[3]) {
    for (int32_t face = 0; face < field(map, MODELS, 0, 28); face++) {
        unsigned sides = 0; /* Two bits an axis: a control point lies at or below, at or above. */
        for (int32_t i = 0; field(map, FACES, face, 8) == 2 && i < field(map, FACES, face, 16);
             i++) {
            float control[3];
            memcpy(control, record(map, VERTICES, field(map, FACES, face, 12) + i), sizeof control);
            for (int axis = 0; axis < 3; axis++) {
                sides |= (control[axis] <= point[axis] + 0.1F ? 1U : 0) << 2 * axis;
                sides |= (control[axis] >= point[axis] - 0.1F ? 2U : 0) << 2 * axis;
            }
        }
        if (sides == 0x3F) {
            return true;
        }
    }
    return false;
}
