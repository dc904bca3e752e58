/* Checks a scene's FF7 part, and indexes it. */
#include "build/build.h"

#include "games/ff7/ff7.h"

/* Where a map's chunks lie. Elsewhere it repeats. */
typedef struct layout {
    const char *name;
    int32_t columns, rows;
    int32_t first_column, first_row;
} layout;

static const layout layouts[] = {
    [SL_FF7_WM0] = {"wm0", 36, 28, 0, 0},
    [SL_FF7_WM2] = {"wm2", 12, 16, 12, 8},
    [SL_FF7_WM3] = {"wm3", 8, 8, 0, 0},
    [SL_FF7_FIELD] = {"field", 1, 1, 0, 0},
};

/* False unless the value is whole and fits. */
static bool narrow(int16_t *narrowed, double value) {
    *narrowed = (int16_t)sl_max(INT16_MIN, sl_min(value, INT16_MAX));
    return *narrowed == value;
}

/* Copies an object's corners into the game's triangles, measured from (x, 0, z). */
static sl_status take_object(sl_build *build, sl_ff7_triangle *triangles, size_t index, int32_t x,
                             int32_t z) {
    const sl_object_info *object = &build->world->description.objects[index];
    sl_part part = SL_PART("object", build->scene->objects, index);
    uint32_t most = build->scene->ff7.kind == SL_FF7_FIELD ? SL_FF7_MAX_FIELD_TRIANGLES
                                                           : SL_FF7_MAX_CHUNK_TRIANGLES;
    if (object->triangle_count > most) {
        return SL_REFUSE(build, SL_LIMIT, part, "has %u triangles; the limit for FF7's rules is %u",
                         object->triangle_count, most);
    }
    if (object->flags & (SL_OBJECT_MOVABLE | SL_OBJECT_TWO_SIDED)) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "follows FF7's rules, so it cannot be movable or two-sided");
    }
    for (uint32_t i = 0; i < 3 * object->triangle_count; i++) {
        uint32_t triangle = object->first_triangle + i / 3;
        uint32_t corner = i % 3;
        const float *vertex = build->world->mesh.triangles[triangle].vertices[(3 - corner) % 3];
        sl_ff7_triangle *taken = &triangles[triangle];
        if (!narrow(&taken->xz[corner][0], (double)vertex[0] - x) ||
            !narrow(&taken->y[corner], vertex[1]) ||
            !narrow(&taken->xz[corner][1], (double)vertex[2] - z)) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "has the vertex (%.9g, %.9g, %.9g); FF7's rules need whole numbers "
                             "within 32767 of (%d, 0, %d)",
                             vertex[0], vertex[1], vertex[2], x, z);
        }
    }
    return SL_OK;
}

/* Whether the game's 16-bit differences and 32-bit products are exact all over the chunk. */
static bool is_exact(const sl_whole_point corners[3]) {
    bool exact = true;
    for (int i = 0; i < 3; i++) {
        exact &= corners[i].x >= -SL_FF7_CHUNK_SIZE && corners[i].x <= 2 * SL_FF7_CHUNK_SIZE &&
                 corners[i].z >= -SL_FF7_CHUNK_SIZE && corners[i].z <= 2 * SL_FF7_CHUNK_SIZE;
    }
    return exact;
}

static void add_to_bands(uint8_t *bands, int32_t band_bytes, int32_t triangle,
                         const sl_whole_point corners[3]) {
    int32_t turn = sl_gte_normal(corners).y;
    bool exact = is_exact(corners);
    if (exact && turn > 0) {
        return;
    }
    int32_t places[3][SL_BAND_KINDS];
    for (int i = 0; i < 3; i++) {
        sl_band_places(places[i], corners[i].x, corners[i].z);
    }
    bool is_point = places[0][0] == places[1][0] && places[0][0] == places[2][0] &&
                    places[0][1] == places[1][1] && places[0][1] == places[2][1];
    for (int kind = 0; kind < SL_BAND_KINDS; kind++) {
        int32_t least = INT32_MAX;
        int32_t greatest = INT32_MIN;
        for (int i = 0; i < 3; i++) {
            least = places[i][kind] < least ? places[i][kind] : least;
            greatest = places[i][kind] > greatest ? places[i][kind] : greatest;
        }
        /* A line covers points past its ends, so it stays only in a band that it runs along. */
        bool bounded = exact && (turn < 0 || (least == greatest && !is_point));
        int32_t first = sl_first_band(kind);
        for (int32_t band = 0; first + band < sl_first_band(kind + 1); band++) {
            if (!bounded || (band >= least >> SL_BAND_BITS && band <= greatest >> SL_BAND_BITS)) {
                bands[(first + band) * band_bytes + triangle / 8] |= (uint8_t)(1U << triangle % 8);
            }
        }
    }
}

static sl_status build_chunk(sl_build *build, sl_ff7_triangle *triangles, sl_chunk *chunk,
                             size_t index, const layout *map) {
    sl_world_data *world = build->world;
    const sl_object_info *object = &world->description.objects[index];
    int32_t x = (map->first_column + (int32_t)index % map->columns) * SL_FF7_CHUNK_SIZE;
    int32_t z = (map->first_row + (int32_t)index / map->columns) * SL_FF7_CHUNK_SIZE;
    SL_TRY(take_object(build, triangles, index, x, z));
    int32_t count = (int32_t)object->triangle_count;
    int32_t band_bytes = sl_band_bytes(count);
    uint8_t *bands =
        sl_pool_allocate(&world->pool, (size_t)band_bytes * SL_BANDS + sizeof(uint64_t), 1);
    if (!bands) {
        return SL_FAIL_MEMORY(build->error);
    }
    *chunk = (sl_chunk){bands, (int32_t)object->first_triangle, count, x, z};
    for (int32_t i = 0; i < count; i++) {
        sl_whole_point corners[3];
        sl_ff7_corners(corners, world->ff7, chunk->first_triangle + i);
        add_to_bands(bands, band_bytes, i, corners);
    }
    return SL_OK;
}

/* The snow field is tiled from both ends of the world, whose size is no multiple of its own. The
 * game has no answer where the two runs meet; there the first goes on. */
static void fill_cells(sl_ff7 *ff7, const layout *map, bool from_both_ends) {
    for (int32_t row = 0; row < SL_WORLD_ROWS; row++) {
        for (int32_t column = 0; column < SL_WORLD_COLUMNS; column++) {
            int32_t across = column + map->columns - map->first_column;
            int32_t down = row + map->rows - map->first_row;
            if (from_both_ends) {
                across += column >= SL_WORLD_COLUMNS - map->columns ? map->columns / 2 : 0;
                down += row >= SL_WORLD_ROWS - map->rows ? map->rows / 2 : 0;
            }
            int32_t tile = (down / map->rows * 5 + across / map->columns) % 32;
            ff7->cells[row][column] =
                (sl_cell){(uint16_t)(down % map->rows * map->columns + across % map->columns),
                          (uint16_t)tile};
        }
    }
}

static sl_status build_map(sl_build *build, sl_ff7 *ff7, sl_ff7_triangle *triangles,
                           const layout *map) {
    const sl_ff7_scene *given = &build->scene->ff7;
    sl_pool *pool = &build->world->pool;
    size_t count = (size_t)map->columns * (size_t)map->rows;
    sl_chunk *chunks = sl_pool_allocate(pool, count, sizeof *chunks);
    if (!chunks) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < given->terrain_count; i++) {
        if (given->terrains[i] > UINT16_MAX) {
            return SL_REFUSE(build, SL_INVALID, sl_build_whole(build),
                             "gives triangle %zu the terrain word %u, which has more than 16 bits",
                             i, given->terrains[i]);
        }
        triangles[i].terrain = (uint16_t)given->terrains[i];
    }
    for (size_t i = 0; i < count; i++) {
        SL_TRY(build_chunk(build, triangles, &chunks[i], i, map));
    }
    ff7->chunks = chunks;
    fill_cells(ff7, map, given->kind == SL_FF7_WM3);
    return SL_OK;
}

static sl_status build_field(sl_build *build, sl_ff7 *ff7, sl_ff7_triangle *triangles) {
    const sl_ff7_scene *given = &build->scene->ff7;
    SL_TRY(take_object(build, triangles, 0, 0, 0));
    ff7->links =
        sl_pool_copy(&build->world->pool, given->links, given->link_count, sizeof *given->links);
    if (!ff7->links) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < given->link_count; i++) {
        if (given->links[i] >= ff7->triangle_count) {
            return sl_build_warn(build, SL_PART("object", build->scene->objects, 0),
                                 "links triangle %zu to triangle %d of %d; a walk ends there",
                                 i / 3, given->links[i], ff7->triangle_count);
        }
    }
    return SL_OK;
}

static sl_status check_counts(sl_build *build, const layout *map, size_t triangle_count) {
    const sl_ff7_scene *given = &build->scene->ff7;
    bool is_field = given->kind == SL_FF7_FIELD;
    size_t terrains = is_field ? 0 : triangle_count;
    size_t links = is_field ? 3 * triangle_count : 0;
    if (given->terrain_count != terrains || given->link_count != links ||
        (terrains > 0 && !given->terrains) || (links > 0 && !given->links)) {
        return SL_REFUSE(build, SL_INVALID, sl_build_whole(build),
                         "has %zu terrain words and %zu links, but as an FF7 %s of %zu triangles "
                         "it needs %zu and %zu",
                         given->terrains ? given->terrain_count : 0,
                         given->links ? given->link_count : 0, map->name, triangle_count, terrains,
                         links);
    }
    return SL_OK;
}

sl_status sl_build_ff7(sl_build *build) {
    sl_world_data *world = build->world;
    sl_ff7_kind kind = build->scene->ff7.kind;
    sl_part whole = sl_build_whole(build);
    if (kind == SL_FF7_NONE) {
        return SL_OK;
    }
    if ((unsigned)kind > SL_FF7_FIELD) {
        return SL_REFUSE(build, SL_UNSUPPORTED, whole, "is of an unknown FF7 kind, %d", (int)kind);
    }
    const layout *map = &layouts[kind];
    if (world->description.up != (kind == SL_FF7_FIELD ? SL_AXIS_Z : SL_AXIS_Y)) {
        return SL_REFUSE(build, SL_INVALID, whole, "is an FF7 %s, whose up axis must be %c",
                         map->name, kind == SL_FF7_FIELD ? 'Z' : 'Y');
    }
    size_t count = (size_t)map->columns * (size_t)map->rows;
    if (world->description.object_count < count) {
        return SL_REFUSE(build, SL_INVALID, whole, "has %zu objects, but an FF7 %s needs %zu",
                         world->description.object_count, map->name, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (build->scene->objects[i].height_field) {
            return SL_REFUSE(build, SL_INVALID, SL_PART("object", build->scene->objects, i),
                             "follows FF7's rules, so it cannot be a height field");
        }
    }
    const sl_object_info *last = &world->description.objects[count - 1];
    size_t triangle_count = (size_t)last->first_triangle + last->triangle_count;
    SL_TRY(check_counts(build, map, triangle_count));
    sl_ff7 *ff7 = sl_pool_allocate(&world->pool, 1, sizeof *ff7);
    sl_ff7_triangle *triangles = sl_pool_allocate(&world->pool, triangle_count, sizeof *triangles);
    if (!ff7 || !triangles) {
        return SL_FAIL_MEMORY(build->error);
    }
    ff7->triangle_count = (int32_t)triangle_count;
    ff7->triangles = triangles;
    ff7->columns = map->columns;
    ff7->rows = map->rows;
    world->ff7 = ff7;
    world->description.ff7 = kind;
    return kind == SL_FF7_FIELD ? build_field(build, ff7, triangles)
                                : build_map(build, ff7, triangles, map);
}
