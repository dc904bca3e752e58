#include "geometry.h"

#include "common/holes.h"
#include "common/numbers.h"
#include "effects.h"

typedef struct mesh_reader {
    const sl_collada *document;
    sl_nodes *tree;
    sl_error *error;
    sl_collada_numbers numbers;
    uint32_t first_vertex;
    size_t vertex_count;

    /* Of the current primitive. Each corner has `stride` indices, and its vertex is at `offset`. */
    size_t stride, offset;
    sl_node_material material;
    SL_ARRAY(uint32_t) corners;
    SL_ARRAY(size_t) hole_sizes;
} mesh_reader;

static void add_vertices(mesh_reader *reader, const xmlNode *mesh) {
    const sl_collada *document = reader->document;
    const xmlNode *input =
        sl_collada_child_with(sl_collada_child(mesh, "vertices"), "input", "semantic", "POSITION");
    if (!input) {
        return;
    }
    const xmlNode *source = sl_collada_follow_source(document, input, mesh, "source");
    const xmlNode *accessor =
        sl_collada_child(sl_collada_child(source, "technique_common"), "accessor");
    if (!accessor) {
        sl_collada_fail(document, source, "has no accessor");
        return;
    }
    sl_collada_read_numbers(document,
                            sl_collada_follow_source(document, accessor, source, "float_array"),
                            &reader->numbers);
    size_t count = sl_collada_size(document, accessor, "count", 0);
    size_t stride = sl_collada_size(document, accessor, "stride", 1);
    size_t offset = sl_collada_size(document, accessor, "offset", 0);
    size_t axes[3] = {0, 1, 2};
    size_t place = 0;
    for (const xmlNode *each = sl_collada_child(accessor, "param"); each;
         each = sl_collada_next(each, "param"), place++) {
        const char *name = sl_collada_attribute(each, "name");
        if (*name >= 'X' && *name <= 'Z' && !name[1]) {
            axes[*name - 'X'] = place;
        }
    }
    reader->first_vertex = sl_nodes_expect_vertices(reader->tree, count);
    for (size_t i = 0; i < count && sl_ok(reader->error); i++) {
        double xyz[3] = {0};
        for (int axis = 0; axis < 3; axis++) {
            size_t at = offset + i * stride + axes[axis];
            if (at >= reader->numbers.count || axes[axis] >= stride) {
                sl_collada_fail(document, accessor, "its array lacks three numbers for vertex %zu",
                                i);
                return;
            }
            xyz[axis] = reader->numbers.items[at];
        }
        reader->vertex_count += sl_vertices_add(reader->error, &reader->tree->vertices,
                                                (sl_vec3){xyz[0], xyz[1], xyz[2]});
    }
}

/* Appends the corners of a <p> or an <h>, and returns how many it had. */
static size_t read_corners(mesh_reader *reader, const xmlNode *list) {
    size_t before = reader->corners.count;
    sl_collada_read_numbers(reader->document, list, &reader->numbers);
    if (reader->numbers.count % reader->stride != 0) {
        sl_collada_fail(reader->document, list, "has %zu indices, but each corner needs %zu",
                        reader->numbers.count, reader->stride);
    }
    for (size_t i = reader->offset; i < reader->numbers.count && sl_ok(reader->error);
         i += reader->stride) {
        double vertex = reader->numbers.items[i];
        if (sl_is_index(vertex, reader->vertex_count)) {
            SL_APPEND(reader->error, reader->corners, reader->first_vertex + (uint32_t)vertex);
        } else {
            sl_collada_fail(reader->document, list, "uses vertex %.10g of %zu", vertex,
                            reader->vertex_count);
        }
    }
    return reader->corners.count - before;
}

static void add_face(mesh_reader *reader, const uint32_t *corners, size_t count) {
    sl_nodes_add_face(reader->tree, corners, count, reader->material);
}

static void add_polygon_with_holes(mesh_reader *reader, const xmlNode *element) {
    size_t count = read_corners(reader, sl_collada_child(element, "p"));
    reader->hole_sizes.count = 0;
    for (const xmlNode *each = sl_collada_child(element, "h"); each;
         each = sl_collada_next(each, "h")) {
        size_t size = read_corners(reader, each);
        SL_APPEND(reader->error, reader->hole_sizes, size);
    }
    if (reader->corners.count + 2 * reader->hole_sizes.count > SL_MAX_FACE_CORNERS) {
        sl_collada_fail(reader->document, element,
                        "a face may have at most %d corners, with two more counted for each hole",
                        SL_MAX_FACE_CORNERS);
    }
    if (count >= 3 && sl_ok(reader->error)) {
        sl_outline outline;
        outline.count = count;
        memcpy(outline.corners, reader->corners.items, count * sizeof *outline.corners);
        sl_cut_holes(&outline, reader->tree->vertices.items, reader->corners.items + count,
                     reader->hole_sizes.items, reader->hole_sizes.count);
        add_face(reader, outline.corners, outline.count);
    }
}

static void add_polylist(mesh_reader *reader, const xmlNode *primitive) {
    size_t at = 0;
    size_t total = reader->corners.count;
    sl_collada_read_numbers(reader->document, sl_collada_child(primitive, "vcount"),
                            &reader->numbers);
    size_t done = 0;
    for (; done < reader->numbers.count && sl_is_index(reader->numbers.items[done], total - at + 1);
         done++) {
        size_t count = (size_t)reader->numbers.items[done];
        add_face(reader, reader->corners.items + at, count);
        at += count;
    }
    if (done < reader->numbers.count || at < total) {
        sl_collada_fail(reader->document, primitive,
                        "its vcount does not add up to its %zu corners", total);
    }
}

/* Adds the faces of one <p>. */
static void add_run(mesh_reader *reader, const xmlNode *primitive) {
    const uint32_t *corners = reader->corners.items;
    size_t count = reader->corners.count;
    if (sl_collada_is(primitive, "polylist")) {
        add_polylist(reader, primitive);
    } else if (sl_collada_is(primitive, "polygons")) {
        add_face(reader, corners, count);
    } else if (sl_collada_is(primitive, "triangles")) {
        if (count % 3 != 0) {
            sl_collada_fail(reader->document, primitive, "its %zu corners are not whole triangles",
                            count);
        }
        for (size_t i = 0; i + 2 < count; i += 3) {
            add_face(reader, corners + i, 3);
        }
    } else {
        bool is_fan = sl_collada_is(primitive, "trifans");
        for (size_t i = 0; i + 2 < count; i++) {
            const uint32_t triangle[3] = {corners[is_fan ? 0 : sl_strip_corner(i, 0)],
                                          corners[is_fan ? i + 1 : sl_strip_corner(i, 1)],
                                          corners[i + 2]};
            add_face(reader, triangle, 3);
        }
    }
}

static void add_primitive(mesh_reader *reader, const xmlNode *instance, const xmlNode *primitive) {
    const sl_collada *document = reader->document;
    reader->offset = sl_collada_size(
        document, sl_collada_child_with(primitive, "input", "semantic", "VERTEX"), "offset", 0);
    reader->stride = sl_collada_stride(document, primitive);
    const xmlNode *material = sl_collada_material(document, instance, primitive);
    const char *name = sl_collada_attribute(material, "name");
    reader->material =
        sl_nodes_material(reader->tree, *name ? name : sl_collada_attribute(material, "id"),
                          sl_collada_is_translucent(document, material));
    if (strncmp((const char *)primitive->name, "line", 4) == 0) {
        return;
    }
    for (const xmlNode *each = sl_collada_child(primitive, NULL); each && sl_ok(reader->error);
         each = sl_collada_next(each, NULL)) {
        reader->corners.count = 0;
        if (sl_collada_is(each, "ph")) {
            add_polygon_with_holes(reader, each);
        } else if (sl_collada_is(each, "p") && read_corners(reader, each) > 0) {
            add_run(reader, primitive);
        }
    }
}

const xmlNode *sl_collada_material(const sl_collada *document, const xmlNode *instance,
                                   const xmlNode *primitive) {
    const char *symbol = sl_collada_attribute(primitive, "material");
    const xmlNode *bindings =
        sl_collada_child(sl_collada_child(instance, "bind_material"), "technique_common");
    const xmlNode *bound = sl_collada_child_with(bindings, "instance_material", "symbol", symbol);
    bound = bound || !*symbol ? bound : sl_collada_child(bindings, "instance_material");
    return sl_collada_find(document, "material",
                           bound ? sl_collada_attribute(bound, "target") : symbol);
}

void sl_collada_add_vertices(const sl_collada *document, sl_nodes *tree, const xmlNode *mesh) {
    mesh_reader reader = {.document = document, .tree = tree, .error = &document->draft->error};
    add_vertices(&reader, mesh);
    free(reader.numbers.items);
}

void sl_collada_add_mesh(const sl_collada *document, sl_nodes *tree, const xmlNode *instance,
                         const xmlNode *mesh) {
    mesh_reader reader = {.document = document, .tree = tree, .error = &document->draft->error};
    add_vertices(&reader, mesh);
    for (const xmlNode *each = sl_collada_child(mesh, NULL); each && sl_ok(reader.error);
         each = sl_collada_next(each, NULL)) {
        if (sl_collada_child(each, "p") || sl_collada_child(each, "ph")) {
            add_primitive(&reader, instance, each);
        }
    }
    free(reader.numbers.items);
    free(reader.corners.items);
    free(reader.hole_sizes.items);
}
