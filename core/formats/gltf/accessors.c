/* Accessors are read in place, an element at a time. Only a sparse one is copied. */
#include "gltf.h"

#include "common/numbers.h"

enum {
    FIRST_COMPONENT_TYPE = 5120, /* From it, glTF's numbers run in the order of sl_scalar. */
    MAX_ELEMENT_BYTES = 16 * sizeof(float),
};

static size_t element_bytes(const sl_gltf_accessor *accessor) {
    return accessor->width * sl_scalar_bytes(accessor->type);
}

static sl_scalar read_component_type(const sl_json *node) {
    sl_json_require(node, "componentType");
    double number = sl_json_whole(node, "componentType", FIRST_COMPONENT_TYPE,
                                  FIRST_COMPONENT_TYPE + SL_FLOAT32, FIRST_COMPONENT_TYPE);
    return (sl_scalar)(number - FIRST_COMPONENT_TYPE);
}

/* Points an accessor that knows its shape at the node's view. */
static void locate(sl_gltf *gltf, const sl_json *node, sl_gltf_accessor *accessor) {
    size_t offset = sl_gltf_size(node, "byteOffset");
    sl_gltf_bytes view = sl_gltf_view(gltf, node, &accessor->stride);
    size_t size = element_bytes(accessor);
    accessor->stride = accessor->stride ? accessor->stride : size;
    size_t end = offset + (accessor->count ? (accessor->count - 1) * accessor->stride + size : 0);
    if (end > view.size) {
        sl_json_fail(node, NULL, SL_INVALID, "ends at byte %zu, but its view has %zu", end,
                     view.size);
    }
    accessor->data = sl_ok(&gltf->draft->error) ? view.data + offset : NULL;
}

static sl_gltf_accessor apply_sparse(sl_gltf *gltf, const sl_json *sparse, sl_gltf_accessor base) {
    sl_json index_node = sl_json_member(sparse, "indices");
    sl_json value_node = sl_json_member(sparse, "values");
    size_t count = (size_t)sl_json_whole(sparse, "count", 0, (double)base.count, 0);
    sl_gltf_accessor indices = {
        .count = count, .width = 1, .type = read_component_type(&index_node)};
    sl_gltf_accessor values = {.count = count, .width = base.width, .type = base.type};
    locate(gltf, &index_node, &indices);
    locate(gltf, &value_node, &values);
    size_t size = element_bytes(&base);
    uint8_t *copy = sl_gltf_allocate(gltf, base.count, size);
    for (size_t i = 0; copy && base.data && base.stride && i < base.count; i++) {
        memcpy(copy + i * size, base.data + i * base.stride, size);
    }
    for (size_t i = 0; copy && indices.data && values.data && i < count; i++) {
        double index = 0;
        sl_gltf_element(&indices, i, &index);
        if (!sl_is_index(index, base.count)) {
            sl_json_fail(&index_node, NULL, SL_INVALID, "replaces element %g of %zu", index,
                         base.count);
            return (sl_gltf_accessor){0};
        }
        memcpy(copy + (size_t)index * size, values.data + i * values.stride, size);
    }
    base.data = copy;
    base.stride = size;
    return base;
}

sl_gltf_accessor sl_gltf_accessor_at(sl_gltf *gltf, const sl_json *node, const char *key,
                                     size_t width) {
    static const uint8_t zeros[MAX_ELEMENT_BYTES];
    sl_json item = sl_gltf_follow(&gltf->accessors, node, key);
    if (!item.value) {
        return (sl_gltf_accessor){0};
    }
    sl_json_require(&item, "type");
    sl_json_require(&item, "count");
    sl_json_choice(&item, "type",
                   width == 1   ? "SCALAR"
                   : width == 3 ? "VEC3"
                   : width == 4 ? "VEC4"
                                : "MAT4",
                   0);
    sl_gltf_accessor accessor = {
        .data = zeros,
        .count = (size_t)sl_json_whole(&item, "count", 0, SL_MAX_VERTICES, 0),
        .width = width,
        .type = read_component_type(&item),
        .normalized = sl_json_bool(&item, "normalized", false),
    };
    if (sl_json_has(&item, "bufferView")) {
        locate(gltf, &item, &accessor);
    }
    sl_json sparse = sl_json_member(&item, "sparse");
    if (sparse.value) {
        sl_gltf_accessor *known = &gltf->sparse_accessors[item.index];
        *known = known->data ? *known : apply_sparse(gltf, &sparse, accessor);
        accessor = *known;
    }
    return sl_ok(&gltf->draft->error) ? accessor : (sl_gltf_accessor){0};
}

void sl_gltf_element(const sl_gltf_accessor *accessor, size_t index, double *numbers) {
    static const double largest[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                     UINT16_MAX, INT32_MAX, UINT32_MAX};
    const uint8_t *bytes = accessor->data + index * accessor->stride;
    for (size_t i = 0; i < accessor->width; i++) {
        numbers[i] =
            sl_scalar_load(accessor->type, bytes + i * sl_scalar_bytes(accessor->type), false);
        if (accessor->normalized && accessor->type < SL_FLOAT32) {
            numbers[i] = sl_max(numbers[i] / largest[accessor->type], -1);
        }
    }
}
