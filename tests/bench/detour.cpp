#include "bench/detour.h"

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

bool find_walkable_cells(rcContext *context, const float *vertices, int count, detour_walker walker,
                         rcCompactHeightfield &cells) {
    float min[3];
    float max[3];
    int width;
    int depth;
    rcCalcBounds(vertices, 3 * count, min, max);
    rcCalcGridSize(min, max, cell_size, &width, &depth);
    std::vector<int> corners(3 * static_cast<size_t>(count));
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<unsigned char> areas(static_cast<size_t>(count));
    rcMarkWalkableTriangles(context, walker.max_slope_degrees, vertices, 3 * count, corners.data(),
                            count, areas.data());
    auto step = static_cast<int>(std::floor(walker.step / cell_height));
    auto height = static_cast<int>(std::ceil(walker.height / cell_height));
    auto radius = static_cast<int>(std::ceil(walker.radius / cell_size));
    auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    if (!rcCreateHeightfield(context, *solid, width, depth, min, max, cell_size, cell_height) ||
        !rcRasterizeTriangles(context, vertices, areas.data(), count, *solid, step)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(context, step, *solid);
    rcFilterLedgeSpans(context, height, step, *solid);
    rcFilterWalkableLowHeightSpans(context, height, *solid);
    return rcBuildCompactHeightfield(context, height, step, *solid, cells) &&
           rcErodeWalkableArea(context, radius, cells);
}

bool make_mesh(dtNavMesh &mesh, const rcPolyMesh &polygons, const rcPolyMeshDetail &detail,
               detour_walker walker) {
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
    unsigned char *data;
    int size;
    return dtCreateNavMeshData(&parts, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

} // namespace

detour *detour_bake(const float *vertices, size_t triangle_count, detour_walker walker) {
    rcContext context(false);
    auto cells = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    auto peer = std::make_unique<detour>();
    peer->reach[0] = peer->reach[2] = cell_size;
    peer->reach[1] = walker.step;
    bool baked =
        find_walkable_cells(&context, vertices, static_cast<int>(triangle_count), walker, *cells) &&
        rcBuildDistanceField(&context, *cells) &&
        rcBuildRegions(&context, *cells, 0, least_region_cells, merged_region_cells) &&
        rcBuildContours(&context, *cells, edge_error_cells, longest_edge_cells, *contours) &&
        rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
        rcBuildPolyMeshDetail(&context, *polygons, *cells, detail_spacing, cell_height, *detail) &&
        make_mesh(peer->mesh, *polygons, *detail, walker) &&
        dtStatusSucceed(peer->query.init(&peer->mesh, search_nodes));
    return baked ? peer.release() : nullptr;
}

void detour_free(detour *peer) {
    delete peer;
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
