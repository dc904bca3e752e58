#include "geometry.h"

#include "common/numbers.h"

typedef struct polygon {
    size_t first; /* Of its corners. */
    size_t count;
    size_t material;
    size_t rank; /* The first polygon that has its material. */
} polygon;

typedef struct geometry_reader {
    sl_fbx_file *file;
    sl_nodes *tree;
    const sl_fbx_record *record;
    SL_ARRAY(uint32_t) corners;
    SL_ARRAY(polygon) polygons;
} geometry_reader;

/* Returns how many there are. */
static size_t add_vertices(geometry_reader *reader) {
    sl_error *error = &reader->file->draft->error;
    size_t count = 0;
    double *xyz = sl_fbx_numbers(reader->file, sl_fbx_child(reader->record, "Vertices"), &count);
    sl_nodes_expect_vertices(reader->tree, count / 3);
    for (size_t i = 0; i + 2 < count && sl_ok(error); i += 3) {
        sl_vertices_add(error, &reader->tree->vertices, (sl_vec3){xyz[i], xyz[i + 1], xyz[i + 2]});
    }
    free(xyz);
    return count / 3;
}

/* A polygon's last corner is stored as -1 - index. */
static void read_polygons(geometry_reader *reader, uint32_t first_vertex, size_t vertex_count) {
    sl_error *error = &reader->file->draft->error;
    const sl_fbx_record *record = sl_fbx_child(reader->record, "PolygonVertexIndex");
    size_t count = 0;
    double *indices = sl_fbx_numbers(reader->file, record, &count);
    for (size_t i = 0, first = 0; i < count && sl_ok(error); i++) {
        double vertex = indices[i] < 0 ? -1 - indices[i] : indices[i];
        if (!sl_is_index(vertex, vertex_count)) {
            sl_fbx_fail(reader->file, record->place, "polygon %zu uses vertex %.10g of %zu",
                        reader->polygons.count, vertex, vertex_count);
            break;
        }
        SL_APPEND(error, reader->corners, first_vertex + (uint32_t)vertex);
        if (indices[i] < 0 || i + 1 == count) {
            SL_APPEND(error, reader->polygons, (polygon){.first = first, .count = i + 1 - first});
            first = i + 1;
        }
    }
    free(indices);
}

static int by_rank(const void *left, const void *right) {
    const polygon *a = left;
    const polygon *b = right;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return (a->first > b->first) - (a->first < b->first);
}

/* A polygon with no material gets `material_count`. */
static void group_by_material(geometry_reader *reader, size_t material_count) {
    const sl_fbx_record *layer = sl_fbx_child(reader->record, "LayerElementMaterial");
    const char *mapping = sl_fbx_value_at(sl_fbx_child(layer, "MappingInformationType"), 0).text;
    bool all_same = strcmp(mapping, "AllSame") == 0;
    size_t count = 0;
    double *indices = sl_fbx_numbers(reader->file, sl_fbx_child(layer, "Materials"), &count);
    size_t *ranks = calloc(material_count + 1, sizeof *ranks);
    sl_allocated(&reader->file->draft->error, ranks != NULL);
    for (size_t i = 0; ranks && i < reader->polygons.count; i++) {
        size_t at = all_same ? 0 : i;
        size_t material = at < count && sl_is_index(indices[at], material_count)
                              ? (size_t)indices[at]
                              : material_count;
        ranks[material] = ranks[material] ? ranks[material] : i + 1;
        reader->polygons.items[i].material = material;
        reader->polygons.items[i].rank = ranks[material];
    }
    if (!all_same && count > 0 && reader->polygons.count > 0) {
        qsort(reader->polygons.items, reader->polygons.count, sizeof(polygon), by_rank);
    }
    free(ranks);
    free(indices);
}

void sl_fbx_add_geometry(sl_fbx_file *file, sl_nodes *tree, const sl_fbx_record *geometry,
                         const sl_fbx_material *materials, size_t material_count) {
    geometry_reader reader = {.file = file, .tree = tree, .record = geometry};
    uint32_t first_vertex = sl_nodes_expect_vertices(tree, 0);
    read_polygons(&reader, first_vertex, add_vertices(&reader));
    group_by_material(&reader, material_count);
    sl_node_material material = {0};
    for (size_t i = 0; i < reader.polygons.count && sl_ok(&file->draft->error); i++) {
        const polygon *face = &reader.polygons.items[i];
        if (i == 0 || face->material != face[-1].material) {
            sl_fbx_material given =
                face->material < material_count ? materials[face->material] : (sl_fbx_material){0};
            material = sl_nodes_material(tree, given.name, given.translucent);
        }
        sl_nodes_add_face(tree, reader.corners.items + face->first, face->count, material);
    }
    free(reader.corners.items);
    free(reader.polygons.items);
}
