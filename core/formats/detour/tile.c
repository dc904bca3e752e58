#include "tile.h"

#include "common/placed.h"
#include "common/roles.h"

#include <inttypes.h>

enum {
    VERSION = 7,
    MAX_CORNERS = 6,
    AREA_MASK = 0x3F,

    HEADER_BYTES = 100,
    VERTEX_BYTES = 12,
    POLYGON_BYTES = 32,
    NARROW_LINK_BYTES = 12, /* With 32-bit references. */
    WIDE_LINK_BYTES = 16,
    DETAIL_BYTES = 12,
    TRIANGLE_BYTES = 4,
    TREE_NODE_BYTES = 16,
    CONNECTION_BYTES = 36,
};

typedef struct tile_header {
    int32_t x, y, layer;
    /* Counts. The polygons past the last detail mesh are off-mesh connections. */
    uint64_t polygons, vertices, links, details, detail_vertices, triangles, nodes, connections;
    float climb;
} tile_header;

typedef struct tile_reader {
    sl_draft *draft;
    tile_header header;
    sl_cursor polygons, details, triangles; /* Each at the start of its table. */
    uint32_t *indices;
    uint16_t *surfaces;
    size_t triangle_count;
} tile_reader;

typedef struct polygon {
    uint16_t corners[MAX_CORNERS];
    size_t corner_count;
    uint8_t area;
} polygon;

static tile_header read_header(sl_cursor cursor) {
    const uint8_t *magic = sl_cursor_take(&cursor, 4);
    if (magic && memcmp(magic, SL_DETOUR_TILE_MAGIC, 4) != 0) {
        sl_cursor_fail(&cursor, SL_INVALID, "no Detour tile begins here");
    }
    uint32_t version = sl_cursor_u32(&cursor);
    if (version != VERSION) {
        sl_cursor_fail(&cursor, SL_UNSUPPORTED, "the tile has version %" PRIu32 "; Detour's is %d",
                       version, VERSION);
    }
    tile_header header;
    header.x = sl_cursor_i32(&cursor);
    header.y = sl_cursor_i32(&cursor);
    header.layer = sl_cursor_i32(&cursor);
    sl_cursor_u32(&cursor); /* The user's id. */
    uint64_t *const counts[] = {&header.polygons, &header.vertices,        &header.links,
                                &header.details,  &header.detail_vertices, &header.triangles,
                                &header.nodes,    &header.connections};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        *counts[i] = sl_cursor_u32(&cursor);
    }
    if (header.details > header.polygons) {
        sl_cursor_fail(&cursor, SL_INVALID, "the tile has more detail meshes than polygons");
    }
    sl_cursor_take(&cursor, 4); /* The first off-mesh polygon. */
    /* The height, radius and climb of the walker that it was baked for. */
    header.climb = (float)sl_cursor_vec3(&cursor).z;
    if (!(header.climb >= 0 && header.climb <= SL_MAX_COORDINATE)) {
        sl_cursor_fail(&cursor, SL_INVALID, "the tile's climb is %g; it must be from 0 to 2^30",
                       header.climb);
    }
    return header;
}

/* Nothing but the tile's size tells how wide its references are. */
static uint64_t size_of_links(const tile_header *header, sl_cursor cursor, size_t size) {
    uint64_t rest = HEADER_BYTES + VERTEX_BYTES * (header->vertices + header->detail_vertices) +
                    POLYGON_BYTES * header->polygons + DETAIL_BYTES * header->details +
                    TRIANGLE_BYTES * header->triangles + TREE_NODE_BYTES * header->nodes +
                    CONNECTION_BYTES * header->connections;
    uint64_t narrow = rest + NARROW_LINK_BYTES * header->links;
    uint64_t wide = rest + WIDE_LINK_BYTES * header->links;
    if (size != narrow && size != wide) {
        sl_cursor_fail(&cursor, SL_INVALID,
                       "the tile has %zu bytes, but its counts need %" PRIu64 ", or %" PRIu64
                       " with 64-bit references; it is damaged, or from a changed Detour such as "
                       "Unreal's",
                       size, narrow, wide);
    }
    return size - rest;
}

static void read_vertices(sl_cursor *cursor, float *vertices, size_t count, sl_axis up) {
    for (size_t i = 0; i < count && sl_ok(cursor->error); i++) {
        sl_vec3 v = sl_cursor_vec3(cursor);
        sl_vec3_store(&vertices[3 * i], up == SL_AXIS_Z ? (sl_vec3){v.z, v.x, v.y} : v);
    }
}

/* Gives a cursor at the table, and steps over it. */
static sl_cursor take_table(sl_cursor *cursor, uint64_t bytes) {
    sl_cursor table = *cursor;
    sl_cursor_take(cursor, bytes);
    return table;
}

static polygon read_polygon(tile_reader *tile) {
    sl_cursor *cursor = &tile->polygons;
    polygon made;
    sl_cursor_u32(cursor); /* The first link. */
    for (size_t i = 0; i < MAX_CORNERS; i++) {
        made.corners[i] = sl_cursor_u16(cursor);
    }
    sl_cursor_take(cursor, 2 * MAX_CORNERS + 2); /* Neighbours and flags. */
    made.corner_count = sl_cursor_u8(cursor);
    if (made.corner_count < 3 || made.corner_count > MAX_CORNERS) {
        sl_cursor_fail(cursor, SL_INVALID, "a polygon has %zu corners; it must have 3 to %d",
                       made.corner_count, MAX_CORNERS);
    }
    for (size_t i = 0; i < made.corner_count && sl_ok(cursor->error); i++) {
        if (made.corners[i] >= tile->header.vertices) {
            sl_cursor_fail(cursor, SL_INVALID, "a polygon uses vertex %d of %" PRIu64,
                           made.corners[i], tile->header.vertices);
        }
    }
    made.area = sl_cursor_u8(cursor) & AREA_MASK;
    return made;
}

/* Every lower area is named too, so that a surface's index is its area. */
static uint16_t surface_of(sl_draft *draft, size_t area) {
    while (draft->surface_names.count <= area && sl_ok(&draft->error)) {
        sl_draft_surface(draft, sl_draft_text(draft, "area_%zu", draft->surface_names.count));
    }
    return (uint16_t)area;
}

/* A detail triangle counts its polygon's corners first, and then the detail mesh's own vertices. */
static void add_detail_mesh(tile_reader *tile, const polygon *outline) {
    const tile_header *header = &tile->header;
    uint64_t first_vertex = sl_cursor_u32(&tile->details);
    uint64_t first_triangle = sl_cursor_u32(&tile->details);
    size_t vertex_count = sl_cursor_u8(&tile->details);
    size_t count = sl_cursor_u8(&tile->details);
    if (first_vertex + vertex_count > header->detail_vertices ||
        first_triangle + count > header->triangles ||
        tile->triangle_count + count > header->triangles) {
        sl_cursor_fail(&tile->details, SL_INVALID,
                       "a detail mesh passes the end of the tile's vertices or triangles");
    }
    sl_cursor_take(&tile->details, 2);
    sl_cursor cursor = tile->triangles;
    sl_cursor_take(&cursor, TRIANGLE_BYTES * first_triangle);
    for (size_t i = 0; i < count && sl_ok(cursor.error); i++, tile->triangle_count++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t index = sl_cursor_u8(&cursor);
            if (index >= outline->corner_count + vertex_count) {
                sl_cursor_fail(&cursor, SL_INVALID, "a detail triangle uses vertex %zu of %zu",
                               index, outline->corner_count + vertex_count);
            }
            tile->indices[3 * tile->triangle_count + corner] =
                index < outline->corner_count
                    ? outline->corners[index]
                    : (uint32_t)(header->vertices + first_vertex + index - outline->corner_count);
        }
        sl_cursor_u8(&cursor); /* Which edges are the polygon's. */
        tile->surfaces[tile->triangle_count] = surface_of(tile->draft, outline->area);
    }
}

static const char *name_of(sl_draft *draft, const tile_header *header) {
    return header->layer == 0
               ? sl_draft_text(draft, "tile %d %d", header->x, header->y)
               : sl_draft_text(draft, "tile %d %d layer %d", header->x, header->y, header->layer);
}

void sl_detour_add_tile(sl_draft *draft, sl_cursor *cursor, size_t size, sl_axis up) {
    draft->is_navmesh = true;
    sl_cursor parts = take_table(cursor, size);
    tile_reader tile = {draft, .header = read_header(parts)};
    const tile_header *header = &tile.header;
    uint64_t link_bytes = size_of_links(header, *cursor, size);
    if (!sl_ok(&draft->error)) {
        return;
    }
    /* Detour joins tiles whose edges differ in height by about this much. */
    draft->scene.step = fmaxf(draft->scene.step, header->climb);
    size_t vertex_count = header->vertices + header->detail_vertices;
    float *vertices = sl_draft_allocate(draft, vertex_count, sizeof(float[3]));
    tile.indices = sl_draft_allocate(draft, header->triangles, sizeof(uint32_t[3]));
    tile.surfaces = sl_draft_allocate(draft, header->triangles, sizeof *tile.surfaces);
    if (!sl_ok(&draft->error)) {
        return;
    }
    sl_cursor_take(&parts, HEADER_BYTES);
    read_vertices(&parts, vertices, header->vertices, up);
    tile.polygons = take_table(&parts, POLYGON_BYTES * header->polygons + link_bytes);
    tile.details = take_table(&parts, DETAIL_BYTES * header->details);
    read_vertices(&parts, vertices + 3 * header->vertices, header->detail_vertices, up);
    tile.triangles = parts;
    for (size_t i = 0; i < header->details && sl_ok(&draft->error); i++) {
        polygon outline = read_polygon(&tile);
        add_detail_mesh(&tile, &outline);
    }
    if (tile.triangle_count > 0) {
        /* Detour gives a triangle's height whichever way it is wound. */
        sl_draft_add_object(draft, &(sl_object){.name = name_of(draft, header),
                                                .source = cursor->source,
                                                .placement = sl_quarter_turn(up, draft->scene.up),
                                                .flags = SL_OBJECT_WALK | SL_OBJECT_TWO_SIDED,
                                                .layers = sl_draft_layer(draft, SL_DEFAULT_NAME),
                                                .mesh = {vertices, vertex_count, tile.indices,
                                                         .triangle_count = tile.triangle_count},
                                                .surfaces = tile.surfaces});
    }
}
