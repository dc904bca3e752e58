/* Wavefront OBJ: vertices, faces, names and materials. */
#include "readers.h"

#include "common/faces.h"
#include "common/numbers.h"
#include "common/roles.h"
#include "materials.h"
#include "statements.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_VERTICES = 3 * SL_MAX_TRIANGLES,
    MAX_PARTS = SL_MAX_OBJECTS,
    MAX_VERTEX_NUMBERS = 8, /* A position, then a weight or a colour or both. */
};

/* What an `o` or `g` statement names. */
typedef struct obj_part {
    const char *name;
    size_t line;
    sl_role role;
    sl_faces faces;
    sl_box box; /* Of the vertices under its name, for a marker that has no faces. */
    bool has_box;
} obj_part;

typedef struct obj_reader {
    sl_draft *draft;
    sl_obj_statements statements;
    sl_vertices vertices;
    size_t triangle_count;
    SL_ARRAY(obj_part) parts; /* The first takes the faces that have no name. */
    size_t part;              /* The part that faces go to. */
    size_t object;            /* The part of the last `o` statement, or else the first. */
    sl_names groups;          /* The parts of the `g` statements since then. */
    const char *material;     /* Until its first face makes it a surface. */
    uint16_t surface;
    sl_obj_materials materials;
    bool warned_of_free_form;
} obj_reader;

static void start_part(obj_reader *reader, const char *name) {
    if (reader->parts.count > MAX_PARTS) {
        sl_obj_fail(&reader->statements, SL_LIMIT, "a file may have at most %d objects and groups",
                    MAX_PARTS);
        return;
    }
    obj_part part = {.name = sl_draft_text(reader->draft, "%s", name),
                     .line = reader->statements.line,
                     .role = sl_role_of(name).role};
    if (SL_APPEND(&reader->draft->error, reader->parts, part)) {
        reader->part = reader->parts.count - 1;
    }
}

/* Returns `fallback` if the statement gives no name. */
static const char *read_name(obj_reader *reader, const char *fallback) {
    const char *name = reader->statements.arguments;
    if (strlen(name) > SL_MAX_NAME_BYTES) {
        sl_obj_fail(&reader->statements, SL_LIMIT, "the name is longer than %d bytes",
                    SL_MAX_NAME_BYTES);
        return fallback;
    }
    return *name ? name : fallback;
}

static void read_object(obj_reader *reader) {
    start_part(reader, read_name(reader, ""));
    reader->object = reader->part;
    sl_names_clear(&reader->groups);
}

/* A volume's mesh is an object like a solid's, so its name does not divide an object. */
static bool divides_objects(sl_role role) {
    return role != SL_ROLE_SOLID && !sl_role_is_volume(role);
}

/* Within an object, groups mostly sort its faces by material. So there a group is a part of its
 * own only if it has a role and the object has none. A group may be resumed. */
static void read_group(obj_reader *reader) {
    const char *name = read_name(reader, "");
    const obj_part *object = &reader->parts.items[reader->object];
    sl_role role = sl_role_of(name).role;
    int32_t known = sl_names_find(&reader->groups, name);
    if (!*name ||
        (reader->object > 0 && (divides_objects(object->role) || !divides_objects(role)))) {
        if (sl_role_is_volume(role) && role != object->role) {
            sl_draft_warn(reader->draft, reader->draft->scene.source,
                          "the group \"%.100s\" on line %zu is part of the object \"%.100s\"; to "
                          "be a volume, it needs an \"o\" line of its own",
                          name, reader->statements.line, object->name);
        }
        reader->part = reader->object;
    } else if (known != SL_NONE) {
        reader->part = (size_t)known;
    } else {
        start_part(reader, name);
        sl_names_set(&reader->draft->error, &reader->groups, name, (int32_t)reader->part);
    }
}

static void read_material(obj_reader *reader) {
    reader->material = sl_draft_text(reader->draft, "%s", read_name(reader, SL_DEFAULT_NAME));
}

static void read_material_files(obj_reader *reader) {
    sl_obj_read_materials(reader->draft, &reader->materials, reader->statements.arguments);
}

static void extend_box(obj_part *part, const float position[3]) {
    for (int i = 0; i < 3; i++) {
        part->box.min[i] = part->has_box ? fminf(part->box.min[i], position[i]) : position[i];
        part->box.max[i] = part->has_box ? fmaxf(part->box.max[i], position[i]) : position[i];
    }
    part->has_box = true;
}

static void read_vertex(obj_reader *reader) {
    sl_obj_statements *statements = &reader->statements;
    float position[3] = {0};
    int count = 0;
    for (const char *word; (word = sl_obj_word(statements)); count++) {
        char *end;
        float number = sl_parse_float(word, &end);
        if (*end) {
            sl_obj_fail(statements, SL_INVALID, "\"%.40s\" is not a number%s", word,
                        *end == ',' ? "; use a decimal point, and spaces between numbers" : "");
        } else if (count < 3 && !isfinite(number)) {
            sl_obj_fail(statements, SL_INVALID, "the coordinate \"%.40s\" is not finite", word);
        } else if (count < 3) {
            position[count] = number;
        }
    }
    if (count < 3) {
        sl_obj_fail(statements, SL_INVALID, "a vertex needs 3 coordinates, but this has %d", count);
    } else if (count > MAX_VERTEX_NUMBERS) {
        sl_obj_fail(statements, SL_INVALID, "%d numbers are too many for one vertex", count);
    } else if (reader->vertices.count / 3 == MAX_VERTICES) {
        sl_obj_fail(statements, SL_LIMIT, "a file may have at most %d vertices", MAX_VERTICES);
    } else {
        sl_vertices_add(statements->error, &reader->vertices, sl_vec3_load(position));
        if (reader->parts.items[reader->part].role == SL_ROLE_MARKER) {
            extend_box(&reader->parts.items[reader->part], position);
        }
    }
}

/* A corner is "v", "v/vt", "v//vn" or "v/vt/vn". Negative numbers count back from the last. */
static bool read_corner(obj_reader *reader, const char *word, uint32_t *corner) {
    char *end;
    long long number = sl_parse_integer(word, &end);
    long long count = (long long)(reader->vertices.count / 3);
    if (end == word || (*end && (*end != '/' || end[strspn(end, "/0123456789+-")]))) {
        sl_obj_fail(&reader->statements, SL_INVALID, "\"%.40s\" is not a vertex number", word);
        return false;
    }
    if (number == 0 || number > count || number < -count) {
        sl_obj_fail(&reader->statements, SL_INVALID, "face uses vertex %lld of %lld%s", number,
                    count, number == 0 ? "; they count from 1" : "");
        return false;
    }
    *corner = (uint32_t)(number > 0 ? number - 1 : count + number);
    return true;
}

static void read_face(obj_reader *reader) {
    sl_obj_statements *statements = &reader->statements;
    uint32_t corners[SL_MAX_FACE_CORNERS];
    size_t count = 0;
    for (const char *word; (word = sl_obj_word(statements)); count++) {
        if (count == SL_MAX_FACE_CORNERS) {
            sl_obj_fail(statements, SL_LIMIT, "a face may have at most %d corners",
                        SL_MAX_FACE_CORNERS);
            return;
        }
        if (!read_corner(reader, word, &corners[count])) {
            return;
        }
    }
    if (count < 3) {
        sl_obj_fail(statements, SL_INVALID, "a face needs 3 corners, but this has %zu", count);
        return;
    }
    reader->triangle_count += count - 2;
    if (reader->triangle_count > SL_MAX_TRIANGLES) {
        sl_obj_fail(statements, SL_LIMIT, "a world may have at most %d triangles",
                    SL_MAX_TRIANGLES);
        return;
    }
    if (reader->material) {
        reader->surface = sl_draft_surface(reader->draft, reader->material);
        reader->material = NULL;
    }
    obj_part *part = &reader->parts.items[reader->part];
    if (part->line == 0) {
        part->line = statements->line;
    }
    sl_faces_add(statements->error, &part->faces, reader->vertices.items, corners, count,
                 reader->surface);
}

static void read_free_form(obj_reader *reader) {
    if (!reader->warned_of_free_form) {
        sl_draft *draft = reader->draft;
        sl_draft_warn(draft,
                      sl_draft_text(draft, "%s:%zu", draft->scene.source, reader->statements.line),
                      "free-form surfaces are left out; export them as polygons");
        reader->warned_of_free_form = true;
    }
}

/* Those with no function say nothing about the shape of a surface. */
static const struct {
    const char *keyword;
    void (*read)(obj_reader *reader);
} known_statements[] = {
    {"v", read_vertex},
    {"f", read_face},
    {"vt", NULL},
    {"vn", NULL},
    {"s", NULL},
    {"o", read_object},
    {"g", read_group},
    {"usemtl", read_material},
    {"fo", read_face},
    {"surf", read_free_form},
    {"mtllib", read_material_files},
    {"l", NULL},
    {"p", NULL},
    {"vp", NULL},
    {"vc", NULL},
    {"vw", NULL},
    {"mg", NULL},
    {"lod", NULL},
    {"bevel", NULL},
    {"c_interp", NULL},
    {"d_interp", NULL},
    {"maplib", NULL},
    {"usemap", NULL},
    {"shadow_obj", NULL},
    {"trace_obj", NULL},
    {"ctech", NULL},
    {"stech", NULL},
    {"cstype", NULL},
    {"deg", NULL},
    {"bmat", NULL},
    {"step", NULL},
    {"curv", NULL},
    {"curv2", NULL},
    {"parm", NULL},
    {"trim", NULL},
    {"hole", NULL},
    {"scrv", NULL},
    {"sp", NULL},
    {"end", NULL},
    {"con", NULL},
};

static void read_statement(obj_reader *reader) {
    const char *keyword = reader->statements.keyword;
    for (size_t i = 0; i < sizeof known_statements / sizeof known_statements[0]; i++) {
        if (*keyword == *known_statements[i].keyword &&
            strcmp(keyword, known_statements[i].keyword) == 0) {
            if (known_statements[i].read) {
                known_statements[i].read(reader);
            }
            return;
        }
    }
    /* Skipping a mistyped vertex would shift every index after it. */
    bool plain = true;
    for (const char *c = keyword; *c; c++) {
        plain &= isprint((unsigned char)*c) != 0;
    }
    sl_obj_fail(&reader->statements, SL_INVALID, "\"%.40s\" is not an OBJ statement%s", keyword,
                plain ? "" : "; it has a character that is not plain ASCII");
}

/* NULL if none of its triangles is. A material's file may be named after its faces. */
static const uint8_t *find_translucent(const obj_reader *reader, const sl_object *object) {
    sl_draft *draft = reader->draft;
    const sl_names *translucent = &reader->materials.translucent;
    size_t count = object->mesh.triangle_count;
    uint8_t *marks = NULL;
    for (size_t i = 0; translucent->entries && sl_ok(&draft->error) && i < count; i++) {
        uint16_t surface = object->surfaces[i];
        bool marked =
            i > 0 && surface == object->surfaces[i - 1]
                ? marks && marks[i - 1]
                : sl_names_find(translucent, draft->surface_names.items[surface]) != SL_NONE;
        marks = marked && !marks ? sl_draft_allocate(draft, count, 1) : marks;
        if (marks) {
            marks[i] = marked;
        }
    }
    return marks;
}

/* All parts share the file's one array of vertices, since any face may use any of them. */
static void add_parts(obj_reader *reader, const float *vertices) {
    sl_draft *draft = reader->draft;
    for (size_t i = 0; i < reader->parts.count && sl_ok(&draft->error); i++) {
        obj_part *part = &reader->parts.items[i];
        sl_object mesh = {.name = part->name,
                          .source = sl_draft_text(draft, "%s:%zu", draft->scene.source, part->line),
                          .box = part->box};
        if (part->faces.indices.count > 0) {
            mesh.mesh = sl_faces_keep(draft, &(sl_vertices){0}, &part->faces, &mesh.surfaces);
            mesh.translucent = find_translucent(reader, &mesh);
            mesh.mesh.vertices = vertices;
            mesh.mesh.vertex_count = reader->vertices.count / 3;
            mesh.mesh.clockwise = draft->options.clockwise;
        } else if (!part->has_box) {
            if (part->role != SL_ROLE_SOLID) {
                sl_draft_warn(draft, mesh.source, "\"%.100s\" has no faces, and is left out",
                              part->name);
            }
            continue;
        }
        if (!*part->name) {
            sl_role_add_unnamed(draft, &mesh);
        } else {
            sl_role_add(draft, &mesh);
        }
    }
    if (draft->objects.count + draft->clusters.count + draft->portals.count == 0) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source, "has no faces");
    }
}

void sl_obj_read(sl_draft *draft) {
    obj_reader reader = {.draft = draft, .material = SL_DEFAULT_NAME};
    if (sl_obj_open(&reader.statements, draft) &&
        SL_APPEND(&draft->error, reader.parts, (obj_part){.name = ""})) {
        while (sl_obj_next(&reader.statements)) {
            read_statement(&reader);
        }
    }
    add_parts(&reader, sl_draft_keep(draft, reader.vertices.items));

    for (size_t i = 0; i < reader.parts.count; i++) {
        free(reader.parts.items[i].faces.indices.items);
        free(reader.parts.items[i].faces.surfaces.items);
    }
    free(reader.parts.items);
    sl_names_clear(&reader.groups);
    sl_obj_free_materials(&reader.materials);
    sl_obj_close(&reader.statements);
}
