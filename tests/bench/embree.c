#include "bench/embree.h"

#include "bench/measure.h"
#include "oracle/points.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define CAST(function, scene, rays, ...) function(__VA_ARGS__ scene, rays, NULL)
#else
#include <embree3/rtcore.h>
#define CAST(function, scene, rays, ...)                                                           \
    do {                                                                                           \
        struct RTCIntersectContext context;                                                        \
        rtcInitIntersectContext(&context);                                                         \
        function(__VA_ARGS__ scene, &context, rays);                                               \
    } while (0)
#endif

struct embree {
    RTCDevice device;
    RTCScene scene;
};

const char *embree_version(void) {
    return RTC_VERSION_STRING;
}

/* With 0 threads, it builds on every processor. */
static embree *create(sl_vector_path path, int threads) {
    static const char *const settings[] = {
        [SL_VECTOR_PORTABLE] = "max_isa=sse2",
        [SL_VECTOR_AVX2] = "max_isa=avx2",
        [SL_VECTOR_AVX512] = "frequency_level=simd512",
    };
    embree *peer = allocate(1, sizeof *peer);
    char config[64];
    snprintf(config, sizeof config, "threads=%d,%s", threads, settings[path]);
    peer->device = rtcNewDevice(config);
    peer->scene = rtcNewScene(peer->device);
    rtcSetSceneFlags(peer->scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(peer->scene, RTC_BUILD_QUALITY_HIGH);
    return peer;
}

embree *embree_from_vertices(const float *vertices, size_t triangle_count, sl_vector_path path) {
    return embree_on_threads(vertices, triangle_count, path, 1);
}

embree *embree_on_threads(const float *vertices, size_t triangle_count, sl_vector_path path,
                          size_t threads) {
    embree *peer = create(path, (int)threads);
    RTCGeometry mesh = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_HIGH);
    float *copy = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                          sizeof(float[3]), 3 * triangle_count);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(uint32_t[3]), triangle_count);
    if (!copy || !indices) {
        quit("Embree failed with error %d", (int)rtcGetDeviceError(peer->device));
    }
    memcpy(copy, vertices, triangle_count * sizeof(float[9]));
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        indices[i] = i;
    }
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(peer->scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(peer->scene);
    return peer;
}

/* Embree splits a cell along the other diagonal, so its rows run the other way. */
static void attach_grid(embree *peer, const sl_height_field *field) {
    size_t count = field->columns * field->rows;
    RTCGeometry mesh = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_GRID);
    float(*vertices)[3] = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0,
                                                  RTC_FORMAT_FLOAT3, sizeof *vertices, count);
    struct RTCGrid *grid =
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_GRID, 0, RTC_FORMAT_GRID, sizeof *grid, 1);
    if (!vertices || !grid) {
        quit("Embree failed with error %d", (int)rtcGetDeviceError(peer->device));
    }
    *grid = (struct RTCGrid){0, (unsigned)field->columns, (unsigned short)field->columns,
                             (unsigned short)field->rows};
    for (size_t i = 0; i < count; i++) {
        size_t column = i % field->columns;
        size_t row = field->rows - 1 - i / field->columns;
        vertices[i][0] = (float)((double)column * field->spacing[0]);
        vertices[i][1] = (float)((double)row * -field->spacing[1]);
        vertices[i][2] = (float)(field->samples[row * field->columns + column] * field->scale);
    }
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(peer->scene, mesh);
    rtcReleaseGeometry(mesh);
}

embree *embree_from_height_field(const sl_height_field *field, sl_vector_path path) {
    embree *peer = create(path, 1);
    attach_grid(peer, field);
    rtcCommitScene(peer->scene);
    return peer;
}

static RTCScene scene_of_model(RTCDevice device, const sl_mesh *model) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_HIGH);
    float *vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                              sizeof(float[3]), model->vertex_count);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(uint32_t[3]), model->triangle_count);
    if (!vertices || !indices) {
        quit("Embree failed with error %d", (int)rtcGetDeviceError(device));
    }
    memcpy(vertices, model->vertices, model->vertex_count * sizeof(float[3]));
    memcpy(indices, model->indices, model->triangle_count * sizeof(uint32_t[3]));
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

embree *embree_with_instances(const sl_scene *scene, sl_vector_path path) {
    embree *peer = create(path, 0);
    attach_grid(peer, scene->objects->height_field);
    RTCScene model = NULL;
    for (const sl_object *object = scene->objects + 1;
         object < scene->objects + scene->object_count; object++) {
        if (object->mesh.vertices != object[-1].mesh.vertices) {
            if (model) {
                rtcReleaseScene(model);
            }
            model = scene_of_model(peer->device, &object->mesh);
        }
        float rows[12];
        for (int i = 0; i < 12; i++) {
            rows[i] = (float)object->placement[i];
        }
        RTCGeometry instance = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, model);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows);
        rtcCommitGeometry(instance);
        rtcAttachGeometry(peer->scene, instance);
        rtcReleaseGeometry(instance);
    }
    rtcReleaseScene(model);
    rtcCommitScene(peer->scene);
    return peer;
}

embree *embree_from_level(const oracle *reference, sl_object_flag role, sl_vector_path path) {
    float *vertices = allocate(reference->triangle_count, sizeof(float[9]));
    size_t count = 0;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        float(*v)[3] = reference->triangles[i].vertices;
        oracle_point normal =
            outer(minus(point_at(v[1]), point_at(v[0])), minus(point_at(v[2]), point_at(v[0])));
        bool faces_up = (reference->scene->up == SL_AXIS_Y ? normal.y : normal.z) > 0;
        if ((reference->triangles[i].flags & role) && (role != SL_OBJECT_GROUND || faces_up)) {
            memcpy(&vertices[9 * count++], v, sizeof(float[9]));
        }
    }
    embree *peer = embree_from_vertices(vertices, count, path);
    free(vertices);
    return peer;
}

void embree_free(embree *peer) {
    rtcReleaseScene(peer->scene);
    rtcReleaseDevice(peer->device);
    free(peer);
}

/* Packets of every width have the same rows, so one function fills them all. */
enum {
    ROW_ORIGIN = 0,
    ROW_DIRECTION = 4,
    ROW_FAR = 8,
    ROW_MASK = 9,
    RAY_ROWS = 12
};

static inline __attribute__((always_inline)) void trace(RTCScene scene, size_t width, bool nearest,
                                                        const float *origins, const float *targets,
                                                        size_t count, float *fractions) {
    _Alignas(64) int valid[16];
    union {
        struct RTCRayHit one;
        struct RTCRayHit8 eight;
        struct RTCRayHit16 sixteen;
        float rows[RAY_ROWS * 16];
    } rays;
    memset(&rays, 0xFF, sizeof rays);
    memset(rays.rows, 0, ROW_MASK * width * sizeof(float));
    memset(&rays.rows[(ROW_MASK + 1) * width], 0, 2 * width * sizeof(float));
    for (size_t first = 0; first < count; first += width) {
        size_t size = count - first < width ? count - first : width;
        for (size_t lane = 0; lane < width; lane++) {
            valid[lane] = lane < size ? -1 : 0;
        }
        for (size_t lane = 0; lane < size; lane++) {
            for (size_t axis = 0; axis < 3; axis++) {
                float origin = origins[3 * (first + lane) + axis];
                rays.rows[(ROW_ORIGIN + axis) * width + lane] = origin;
                rays.rows[(ROW_DIRECTION + axis) * width + lane] =
                    targets[3 * (first + lane) + axis] - origin;
            }
            rays.rows[ROW_FAR * width + lane] = 1;
        }
        switch (2 * width + nearest) {
        case 2 * 1:
            CAST(rtcOccluded1, scene, &rays.one.ray, );
            break;
        case 2 * 1 + 1:
            CAST(rtcIntersect1, scene, &rays.one, );
            break;
        case 2 * 8:
            CAST(rtcOccluded8, scene, &rays.eight.ray, valid, );
            break;
        case 2 * 8 + 1:
            CAST(rtcIntersect8, scene, &rays.eight, valid, );
            break;
        case 2 * 16:
            CAST(rtcOccluded16, scene, &rays.sixteen.ray, valid, );
            break;
        default:
            CAST(rtcIntersect16, scene, &rays.sixteen, valid, );
        }
        for (size_t lane = 0; lane < size; lane++) {
            float far = rays.rows[ROW_FAR * width + lane];
            fractions[first + lane] = far < 1 ? far : NAN;
        }
    }
}

void embree_trace(const embree *peer, size_t mode, bool nearest, const float *origins,
                  const float *targets, size_t count, float *fractions) {
    if (mode == 0) {
        trace(peer->scene, 1, nearest, origins, targets, count, fractions);
    } else if (mode == 1) {
        trace(peer->scene, 8, nearest, origins, targets, count, fractions);
    } else {
        trace(peer->scene, 16, nearest, origins, targets, count, fractions);
    }
}
