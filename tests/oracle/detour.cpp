#include "oracle/detour.h"

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

struct detour {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    float reach[3];
};

namespace {

/* These are the defaults of Recast's demo. */
constexpr float cell_size = 0.3F;
constexpr float cell_height = 0.2F;
constexpr int least_region_cells = 8 * 8;
constexpr int merged_region_cells = 20 * 20;
constexpr float edge_error_cells = 1.3F;
constexpr int longest_edge_cells = 40;
constexpr float detail_spacing = 6 * cell_size;
constexpr int search_nodes = 2048;

constexpr int max_visited = 16; /* As in Detour's own path corridor. */

template <typename T> std::unique_ptr<T, void (*)(T *)> owned(T *thing, void (*release)(T *)) {
    return {thing, release};
}

struct level {
    const float *vertices;
    const uint8_t *areas; /* Or null. */
    int count;
    detour_walker walker;
};

/* Its bounds and cells include the border. */
struct tile {
    int x, y;
    float min[3], max[3];
    int width, depth, border;
};

int radius_in_cells(detour_walker walker) {
    return static_cast<int>(std::ceil(walker.radius / cell_size));
}

bool find_walkable_cells(rcContext *context, const level &source, const tile &part,
                         rcCompactHeightfield &cells) {
    const float *vertices = source.vertices;
    int count = source.count;
    detour_walker walker = source.walker;
    std::vector<int> corners(3 * static_cast<size_t>(count));
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<unsigned char> areas(static_cast<size_t>(count));
    rcMarkWalkableTriangles(context, walker.max_slope_degrees, vertices, 3 * count, corners.data(),
                            count, areas.data());
    for (size_t i = 0; source.areas && i < areas.size(); i++) {
        areas[i] = areas[i] == RC_NULL_AREA ? RC_NULL_AREA : source.areas[i];
    }
    auto step = static_cast<int>(std::floor(walker.step / cell_height));
    auto height = static_cast<int>(std::ceil(walker.height / cell_height));
    auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    if (!rcCreateHeightfield(context, *solid, part.width, part.depth, part.min, part.max, cell_size,
                             cell_height) ||
        !rcRasterizeTriangles(context, vertices, areas.data(), count, *solid, step)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(context, step, *solid);
    rcFilterLedgeSpans(context, height, step, *solid);
    rcFilterWalkableLowHeightSpans(context, height, *solid);
    return rcBuildCompactHeightfield(context, height, step, *solid, cells) &&
           rcErodeWalkableArea(context, radius_in_cells(walker), cells);
}

bool add_tile(dtNavMesh &mesh, const tile &part, const rcPolyMesh &polygons,
              const rcPolyMeshDetail &detail, detour_walker walker) {
    std::vector<unsigned short> flags(static_cast<size_t>(polygons.npolys), 1);
    dtNavMeshCreateParams parts = {};
    parts.verts = polygons.verts;
    parts.vertCount = polygons.nverts;
    parts.polys = polygons.polys;
    parts.polyFlags = flags.data();
    parts.polyAreas = polygons.areas;
    parts.polyCount = polygons.npolys;
    parts.nvp = polygons.nvp;
    parts.detailMeshes = detail.meshes;
    parts.detailVerts = detail.verts;
    parts.detailVertsCount = detail.nverts;
    parts.detailTris = detail.tris;
    parts.detailTriCount = detail.ntris;
    rcVcopy(parts.bmin, polygons.bmin);
    rcVcopy(parts.bmax, polygons.bmax);
    parts.walkableHeight = walker.height;
    parts.walkableRadius = walker.radius;
    parts.walkableClimb = walker.step;
    parts.cs = cell_size;
    parts.ch = cell_height;
    parts.buildBvTree = true;
    parts.tileX = part.x;
    parts.tileY = part.y;
    float ends[6];
    const unsigned char area = 1;
    if (part.border > 0) {
        for (int i = 0; i < 6; i++) {
            ends[i] = (detail.verts[i % 3] + detail.verts[3 + i % 3] + detail.verts[6 + i % 3]) / 3;
        }
        parts.offMeshConVerts = ends;
        parts.offMeshConRad = &cell_size;
        parts.offMeshConFlags = flags.data();
        parts.offMeshConAreas = parts.offMeshConDir = &area;
        parts.offMeshConCount = 1;
    }
    unsigned char *data;
    int size;
    return dtCreateNavMeshData(&parts, &data, &size) &&
           dtStatusSucceed(part.border > 0 ? mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)
                                           : mesh.init(data, size, DT_TILE_FREE_DATA));
}

bool bake_tile(dtNavMesh &mesh, const level &source, const tile &part) {
    rcContext context(false);
    auto cells = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    return find_walkable_cells(&context, source, part, *cells) &&
           rcBuildDistanceField(&context, *cells) &&
           rcBuildRegions(&context, *cells, part.border, least_region_cells, merged_region_cells) &&
           rcBuildContours(&context, *cells, edge_error_cells, longest_edge_cells, *contours) &&
           rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
           rcBuildPolyMeshDetail(&context, *polygons, *cells, detail_spacing, cell_height,
                                 *detail) &&
           (polygons->npolys == 0 ? part.border > 0
                                  : add_tile(mesh, part, *polygons, *detail, source.walker));
}

/* As the demo's tiled sample does. */
bool bake_tiles(dtNavMesh &mesh, const level &source, const tile &whole, int tile_cells) {
    int columns = (whole.width + tile_cells - 1) / tile_cells;
    int rows = (whole.depth + tile_cells - 1) / tile_cells;
    float size = static_cast<float>(tile_cells) * cell_size;
    dtNavMeshParams grid = {
        {whole.min[0], whole.min[1], whole.min[2]}, size, size, columns * rows, 1024};
    bool baked = dtStatusSucceed(mesh.init(&grid));
    for (int i = 0; baked && i < columns * rows; i++) {
        tile part = whole;
        part.x = i % columns;
        part.y = i / columns;
        part.border = radius_in_cells(source.walker) + 3;
        part.width = part.depth = tile_cells + 2 * part.border;
        float border = static_cast<float>(part.border) * cell_size;
        for (int axis : {0, 2}) {
            auto place = static_cast<float>(axis == 0 ? part.x : part.y);
            part.min[axis] = whole.min[axis] + place * size - border;
            part.max[axis] = whole.min[axis] + (place + 1) * size + border;
        }
        baked = bake_tile(mesh, source, part);
    }
    return baked;
}

} // namespace

detour *detour_bake(const float *vertices, size_t triangle_count, detour_walker walker) {
    return detour_bake_tiles(vertices, nullptr, triangle_count, walker, 0);
}

detour *detour_bake_tiles(const float *vertices, const uint8_t *areas, size_t triangle_count,
                          detour_walker walker, int tile_cells) {
    level source = {vertices, areas, static_cast<int>(triangle_count), walker};
    tile whole = {};
    rcCalcBounds(vertices, 3 * source.count, whole.min, whole.max);
    rcCalcGridSize(whole.min, whole.max, cell_size, &whole.width, &whole.depth);
    auto peer = std::make_unique<detour>();
    peer->reach[0] = peer->reach[2] = cell_size;
    peer->reach[1] = walker.step;
    bool baked = (tile_cells > 0 ? bake_tiles(peer->mesh, source, whole, tile_cells)
                                 : bake_tile(peer->mesh, source, whole)) &&
                 dtStatusSucceed(peer->query.init(&peer->mesh, search_nodes));
    return baked ? peer.release() : nullptr;
}

void detour_free(detour *peer) {
    delete peer;
}

detour_tile detour_tile_at(const detour *peer, int index) {
    const dtMeshTile *one = index < peer->mesh.getMaxTiles() ? peer->mesh.getTile(index) : nullptr;
    if (!one || !one->header) {
        return {};
    }
    return {one->data,
            static_cast<size_t>(one->dataSize),
            peer->mesh.getTileRef(one),
            one->header->x,
            one->header->y,
            static_cast<size_t>(reinterpret_cast<const uint8_t *>(one->links) - one->data),
            static_cast<size_t>(one->header->maxLinkCount)};
}

const void *detour_parameters(const detour *peer) {
    return peer->mesh.getParams();
}

detour_place detour_random_place(const detour *peer, float (*draw)(void)) {
    detour_place place = {};
    while (dtStatusFailed(
               peer->query.findRandomPoint(&peer->filter, draw, &place.polygon, place.point)) ||
           dtStatusFailed(peer->query.getPolyHeight(place.polygon, place.point, &place.point[1]))) {
    }
    unsigned char area = 0;
    peer->mesh.getPolyArea(place.polygon, &area);
    place.area = area;
    return place;
}

float detour_raycast(const detour *peer, const detour_place *start, const float target[3]) {
    dtRaycastHit hit = {};
    peer->query.raycast(start->polygon, start->point, target, &peer->filter, 0, &hit);
    return hit.t;
}

uint32_t detour_polygon_at(const detour *peer, const float feet[3]) {
    dtPolyRef polygon = 0;
    float nearest[3];
    bool is_over = false;
    peer->query.findNearestPoly(feet, peer->reach, &peer->filter, &polygon, nearest, &is_over);
    return is_over && std::fabs(nearest[1] - feet[1]) <= peer->reach[1] ? polygon : 0;
}

void detour_walk(const detour *peer, const uint32_t *polygons, const float *starts,
                 const float *targets, size_t count, float *ends) {
    for (size_t i = 0; i < count; i++) {
        dtPolyRef first = polygons ? polygons[i] : detour_polygon_at(peer, &starts[3 * i]);
        dtPolyRef visited[max_visited];
        int visited_count = 0;
        float *end = &ends[3 * i];
        peer->query.moveAlongSurface(first, &starts[3 * i], &targets[3 * i], &peer->filter, end,
                                     visited, &visited_count, max_visited);
        if (visited_count > 0) {
            peer->query.getPolyHeight(visited[visited_count - 1], end, &end[1]);
        }
    }
}
