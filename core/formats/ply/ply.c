/* PLY, text or binary: one solid of polygons and triangle strips. */
#include "readers.h"

#include "common/cursor.h"
#include "common/input.h"
#include "common/nodes.h"
#include "common/numbers.h"
#include "header.h"

typedef struct ply_reader {
    sl_nodes tree;
    sl_ply_header header;
    sl_cursor cursor;
    const char *text; /* In place of the cursor, for a text file. */
    size_t item;      /* Of the element that is being read. */
    const char *element;
    SL_ARRAY(uint32_t) faces; /* A count and so many corners each. Vertices may come after them. */
} ply_reader;

static void fail(const ply_reader *reader, const char *cause) {
    sl_draft *draft = reader->tree.draft;
    const char *place = reader->header.is_text
                            ? sl_text_place(draft, (const char *)reader->cursor.data, reader->text)
                            : draft->scene.source;
    sl_report(&draft->error, SL_INVALID, place, "%s %zu %s", reader->element, reader->item, cause);
}

static double read_number(ply_reader *reader, sl_scalar type) {
    double number = 0;
    if (!reader->header.is_text) {
        const uint8_t *bytes = sl_cursor_take(&reader->cursor, sl_scalar_bytes(type));
        return bytes ? sl_scalar_load(type, bytes, reader->header.big_endian) : 0;
    }
    const char *text = reader->text += strspn(reader->text, " \t");
    if (sl_ok(reader->cursor.error) &&
        (isspace((unsigned char)*text) || !sl_take_number(&reader->text, &number))) {
        fail(reader, !*text                          ? "is missing; the file is cut short"
                     : isspace((unsigned char)*text) ? "has too few numbers"
                                                     : "has a word that is no number");
    }
    return number;
}

static uint32_t check_corner(const ply_reader *reader, double vertex) {
    if (sl_is_index(vertex, reader->header.vertex_count)) {
        return (uint32_t)vertex;
    }
    fail(reader, sl_draft_text(reader->tree.draft, "uses vertex %.10g of %zu", vertex,
                               reader->header.vertex_count));
    return 0;
}

static void add_number(ply_reader *reader, uint32_t number) {
    SL_APPEND(reader->cursor.error, reader->faces, number);
}

/* A triangle that repeats a corner only joins two strips. */
static void read_strips(ply_reader *reader, sl_scalar type, size_t length) {
    uint32_t last[3] = {0};
    for (size_t run = 0; length > 0 && sl_ok(reader->cursor.error); length--) {
        double vertex = read_number(reader, type);
        if (vertex == -1 || vertex == UINT32_MAX) {
            run = 0;
            continue;
        }
        last[run++ % 3] = check_corner(reader, vertex);
        if (run >= 3 && last[0] != last[1] && last[1] != last[2] && last[2] != last[0]) {
            add_number(reader, 3);
            for (size_t k = 0; k < 3; k++) {
                add_number(reader, last[sl_strip_corner(run - 3, k) % 3]);
            }
        }
    }
}

static void read_list(ply_reader *reader, const sl_ply_property *property) {
    double length = read_number(reader, property->length_type);
    if (!sl_is_index(length, UINT32_MAX)) {
        fail(reader, "has a list whose length is no count");
    } else if (property->meaning == SL_PLY_STRIPS) {
        read_strips(reader, property->type, (size_t)length);
    } else {
        bool is_polygon = property->meaning == SL_PLY_POLYGON;
        if (is_polygon) {
            add_number(reader, (uint32_t)length);
        }
        for (size_t i = 0; i < (size_t)length && sl_ok(reader->cursor.error); i++) {
            double number = read_number(reader, property->type);
            if (is_polygon) {
                add_number(reader, check_corner(reader, number));
            }
        }
    }
}

static void read_item(ply_reader *reader, const sl_ply_element *element, bool is_vertex) {
    double values[SL_PLY_OTHER + 1] = {0};
    if (reader->header.is_text) {
        reader->text = sl_skip_spaces(reader->text);
    }
    for (size_t i = 0; i < element->property_count; i++) {
        const sl_ply_property *property =
            &reader->header.properties.items[element->first_property + i];
        if (property->is_list) {
            read_list(reader, property);
        } else {
            values[property->meaning] = read_number(reader, property->type);
        }
    }
    if (reader->header.is_text) {
        reader->text += strcspn(reader->text, "\r\n");
    }
    if (is_vertex) {
        sl_vertices_add(reader->cursor.error, &reader->tree.vertices,
                        (sl_vec3){values[SL_PLY_X], values[SL_PLY_Y], values[SL_PLY_Z]});
    }
}

static void read_data(ply_reader *reader) {
    sl_nodes *tree = &reader->tree;
    const sl_error *error = reader->cursor.error;
    reader->text = reader->header.data;
    reader->cursor.offset = (size_t)((const uint8_t *)reader->text - reader->cursor.data);
    sl_nodes_expect_vertices(tree, reader->header.vertex_count);
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        const sl_ply_element *element = &reader->header.elements.items[i];
        size_t count = element->property_count > 0 ? element->count : 0;
        bool is_vertex = strcmp(element->name, "vertex") == 0;
        reader->element = element->name;
        for (reader->item = 0; reader->item < count && sl_ok(error); reader->item++) {
            read_item(reader, element, is_vertex);
        }
    }
    sl_node_material material = sl_nodes_material(tree, NULL, false);
    const uint32_t *faces = reader->faces.items;
    for (size_t at = 0; at < reader->faces.count && sl_ok(error); at += faces[at] + 1) {
        sl_nodes_add_face(tree, faces + at + 1, faces[at], material);
    }
    sl_nodes_add_part(tree, NULL, NULL, sl_nodes_keep_mesh(tree), NULL);
}

void sl_ply_read(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, SL_MAX_MESH_FILE_MEBIBYTES);
    ply_reader reader = {.tree.draft = draft,
                         .cursor = {.data = file.data,
                                    .size = file.size,
                                    .source = draft->scene.source,
                                    .error = &draft->error}};
    if (file.data) {
        const char *text = (const char *)file.data;
        reader.header = sl_ply_read_header(draft, text + sl_text_mark_length(text));
    }
    if (reader.header.data && sl_ok(&draft->error)) {
        read_data(&reader);
    }
    sl_nodes_finish(&reader.tree);
    free(reader.header.elements.items);
    free(reader.header.properties.items);
    free(reader.faces.items);
    free(file.data);
}
