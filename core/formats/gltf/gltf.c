/* A glTF file's container, its version and the extensions that it requires. */
#include "gltf.h"

#include "common/cursor.h"
#include "common/input.h"
#include "common/numbers.h"
#include "readers.h"

#include <stdlib.h>

enum {
    GLB_JSON_CHUNK = 0x4E4F534A,
    GLB_BINARY_CHUNK = 0x004E4942,
};

#define UNKNOWN_VERSION "is glTF %.1f, but only 1.0 and 2.0 are read"

/* Those that are read, and then those that cannot change geometry. A name that ends in an
 * underscore stands for all that begin with it. */
static const char *const accepted_extensions[] = {
    "KHR_binary_glTF",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "EXT_materials_",
    "ADOBE_materials_",
    "NV_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "MSFT_packing_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_technique_webgl",
    "KHR_techniques_webgl",
    "KHR_blend",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_audio_emitter",
    "MSFT_audio_emitter",
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

sl_json sl_gltf_follow(const sl_json *list, const sl_json *node, const char *key) {
    sl_json nothing = sl_json_item(list, SIZE_MAX);
    double index = sl_json_number(node, key, 0);
    if (!sl_json_has(node, key) || !sl_ok(&node->draft->error)) {
        return nothing;
    }
    if (!sl_is_index(index, json_array_size(list->value))) {
        sl_json_fail(node, key, SL_INVALID, "%g is not one of the %zu %s", index,
                     json_array_size(list->value), list->key);
        return nothing;
    }
    sl_json item = sl_json_item(list, (size_t)index);
    if (!json_is_object(item.value)) {
        sl_json_fail(&item, NULL, SL_INVALID, "must be an object");
        return nothing;
    }
    return item;
}

size_t sl_gltf_size(const sl_json *node, const char *key) {
    return (size_t)sl_json_whole(node, key, 0, UINT32_MAX, 0);
}

void *sl_gltf_allocate(sl_gltf *gltf, size_t count, size_t item_bytes) {
    sl_error *error = &gltf->draft->error;
    void *items = sl_ok(error) ? sl_pool_allocate(&gltf->pool, count, item_bytes) : NULL;
    sl_allocated(error, items != NULL);
    return items;
}

/* Version 1 has no chunks. Its text is followed by padding, and the rest is binary. */
static sl_gltf_bytes read_version_1_body(sl_gltf *gltf, sl_cursor *cursor) {
    uint32_t size = sl_cursor_u32(cursor);
    sl_cursor_u32(cursor); /* The text's format, which is always JSON. */
    sl_gltf_bytes text = {sl_cursor_take(cursor, size), size};
    sl_cursor_take(cursor, -size % 4);
    gltf->binary_chunk =
        (sl_gltf_bytes){cursor->data + cursor->offset, cursor->size - cursor->offset};
    return text;
}

/* Finds the binary chunk, and returns the text. */
static sl_gltf_bytes read_chunks(sl_gltf *gltf, sl_bytes file) {
    sl_draft *draft = gltf->draft;
    sl_cursor cursor = {.data = file.data,
                        .size = file.size,
                        .source = draft->scene.source,
                        .error = &draft->error,
                        .offset = 4};
    uint32_t version = sl_cursor_u32(&cursor);
    if (version != 1 && version != 2) {
        sl_report(&draft->error, SL_UNSUPPORTED, cursor.source, UNKNOWN_VERSION, (double)version);
    }
    uint32_t length = sl_cursor_u32(&cursor);
    if (version == 1) {
        return read_version_1_body(gltf, &cursor);
    }
    sl_gltf_bytes text = {0};
    while (!gltf->binary_chunk.data && sl_ok(&draft->error) &&
           (!text.data || cursor.offset < length)) {
        uint32_t size = sl_cursor_u32(&cursor);
        uint32_t type = sl_cursor_u32(&cursor);
        if (!text.data && type != GLB_JSON_CHUNK) {
            sl_cursor_fail(&cursor, SL_INVALID, "the first chunk is not JSON");
        }
        sl_gltf_bytes chunk = {sl_cursor_take(&cursor, size), size};
        if (!text.data) {
            text = chunk;
        } else if (type == GLB_BINARY_CHUNK) {
            gltf->binary_chunk = chunk;
        }
        /* Some writers leave a chunk's padding out of its size. */
        while (cursor.offset % 4 && cursor.offset < cursor.size &&
               (file.data[cursor.offset] | ' ') == ' ') {
            cursor.offset++;
        }
    }
    return text;
}

static json_t *parse(sl_gltf *gltf, sl_bytes file) {
    sl_gltf_bytes text = {file.data, file.size};
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0) {
        text = read_chunks(gltf, file);
    }
    if (!sl_ok(&gltf->draft->error)) {
        return NULL;
    }
    while (text.size > 0 && text.data[text.size - 1] == 0) {
        text.size--;
    }
    gltf->text = text;
    text = sl_gltf_shorten_text(gltf);
    return text.data
               ? sl_json_parse(gltf->draft, (const char *)text.data, text.size, JSON_ALLOW_NUL)
               : NULL;
}

static bool is_accepted(const char *extension) {
    for (size_t i = 0; i < sizeof accepted_extensions / sizeof accepted_extensions[0]; i++) {
        const char *name = accepted_extensions[i];
        size_t length = strlen(name);
        if (strncmp(extension, name, name[length - 1] == '_' ? length : length + 1) == 0) {
            return !strstr(extension, "displace");
        }
    }
    return false;
}

static void read_header(sl_gltf *gltf) {
    sl_json asset = sl_json_member(&gltf->root, "asset");
    const json_t *stated = json_object_get(asset.value, "version");
    double version = json_is_string(stated) ? strtod(json_string_value(stated), NULL)
                                            : json_number_value(stated);
    if (!stated) {
        sl_json_fail(&gltf->root, NULL, SL_INVALID, "is no glTF file: it has no asset.version");
    } else if (floor(version) == 1) {
        sl_gltf_upgrade(gltf);
    } else if (floor(version) != 2) {
        sl_json_fail(&gltf->root, NULL, SL_UNSUPPORTED, UNKNOWN_VERSION, version);
    }
    const char *generator = json_string_value(json_object_get(asset.value, "generator"));
    gltf->meshes_in_children = generator && strstr(generator, "gltfpack");

    sl_json required = sl_json_member(&gltf->root, "extensionsRequired");
    for (size_t i = 0; i < sl_json_length(&required, NULL, SIZE_MAX); i++) {
        sl_json item = sl_json_item(&required, i);
        const char *name = sl_json_string(&item, NULL, "");
        gltf->meshes_in_children |= strcmp(name, "KHR_mesh_quantization") == 0;
        if (!is_accepted(name)) {
            sl_json_fail(&gltf->root, NULL, SL_UNSUPPORTED,
                         "requires the extension %.100s, which is not read and may change its "
                         "geometry; export it without",
                         name);
        }
    }
}

static size_t find_list(sl_gltf *gltf, sl_json *list, const char *key) {
    *list = sl_json_member(&gltf->root, key);
    return sl_json_length(list, NULL, SIZE_MAX);
}

static void find_lists(sl_gltf *gltf) {
    gltf->loaded_buffers =
        sl_gltf_allocate(gltf, find_list(gltf, &gltf->buffers, "buffers"), sizeof(sl_gltf_bytes));
    gltf->decoded_views =
        sl_gltf_allocate(gltf, find_list(gltf, &gltf->views, "bufferViews"), sizeof(sl_gltf_bytes));
    gltf->sparse_accessors = sl_gltf_allocate(gltf, find_list(gltf, &gltf->accessors, "accessors"),
                                              sizeof(sl_gltf_accessor));
    find_list(gltf, &gltf->materials, "materials");
    find_list(gltf, &gltf->meshes, "meshes");
    find_list(gltf, &gltf->nodes, "nodes");
    find_list(gltf, &gltf->skins, "skins");
}

void sl_gltf_read(sl_draft *draft) {
    sl_gltf gltf = {.draft = draft, .tree.draft = draft};
    sl_bytes file = sl_draft_load(draft, SL_MAX_MESH_FILE_MEBIBYTES);
    gltf.root = (sl_json){.draft = draft, .value = parse(&gltf, file)};
    draft->metres_per_unit = 1;
    read_header(&gltf);
    find_lists(&gltf);
    if (sl_ok(&draft->error)) {
        sl_gltf_add_scene(&gltf);
    }
    sl_nodes_finish(&gltf.tree);
    json_decref(gltf.root.value);
    sl_pool_free(&gltf.pool);
    free(file.data);
}
