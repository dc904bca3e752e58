#include "draco.h"

#include <draco/compression/decode.h>

#include <map>

struct sl_draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
    std::vector<uint32_t> indices;
    std::map<uint32_t, std::vector<uint8_t>> attributes; /* By id, with a value for each vertex. */
};

/* Draco lets vertices share a value. */
static bool expand(const draco::PointAttribute &attribute, uint32_t count,
                   std::vector<uint8_t> &values) {
    auto stride = static_cast<size_t>(attribute.byte_stride());
    if (!attribute.buffer() || attribute.buffer()->data_size() < attribute.size() * stride ||
        (!attribute.is_mapping_identity() && attribute.indices_map_size() < count)) {
        return false;
    }
    for (draco::PointIndex i(0); i < count; ++i) {
        if (attribute.mapped_index(i).value() >= attribute.size()) {
            return false;
        }
        const uint8_t *value = attribute.GetAddressOfMappedIndex(i);
        values.insert(values.end(), value, value + stride);
    }
    return true;
}

static std::unique_ptr<sl_draco_mesh> decode(const uint8_t *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) {
        return nullptr;
    }
    auto mesh = std::make_unique<sl_draco_mesh>();
    mesh->decoded = std::move(result).value();
    const draco::Mesh &decoded = *mesh->decoded;
    for (draco::FaceIndex i(0); i < decoded.num_faces(); ++i) {
        for (draco::PointIndex corner : decoded.face(i)) {
            mesh->indices.push_back(corner.value());
        }
    }
    for (int32_t i = 0; i < decoded.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *decoded.attribute(i);
        if (!expand(attribute, decoded.num_points(), mesh->attributes[attribute.unique_id()])) {
            return nullptr;
        }
    }
    return mesh;
}

sl_draco_mesh *sl_draco_decode(const uint8_t *bytes, size_t size, bool *out_of_memory) {
    try {
        return decode(bytes, size).release();
    } catch (const std::bad_alloc &) {
        *out_of_memory = true;
        return nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void sl_draco_destroy(sl_draco_mesh *mesh) {
    delete mesh;
}

sl_draco_values sl_draco_indices(const sl_draco_mesh *mesh) {
    return {reinterpret_cast<const uint8_t *>(mesh->indices.data()), sizeof(uint32_t),
            mesh->indices.size(), 1, SL_UINT32};
}

sl_draco_values sl_draco_attribute(const sl_draco_mesh *mesh, uint32_t id) {
    /* In the order of sl_scalar. */
    static const draco::DataType types[] = {draco::DT_INT8,    draco::DT_UINT8,  draco::DT_INT16,
                                            draco::DT_UINT16,  draco::DT_INT32,  draco::DT_UINT32,
                                            draco::DT_FLOAT32, draco::DT_FLOAT64};
    const draco::PointAttribute *attribute = mesh->decoded->GetAttributeByUniqueId(id);
    for (int type = SL_INT8; attribute && type <= SL_FLOAT64; type++) {
        if (attribute->data_type() == types[type]) {
            return {mesh->attributes.at(id).data(), static_cast<size_t>(attribute->byte_stride()),
                    mesh->decoded->num_points(), static_cast<size_t>(attribute->num_components()),
                    static_cast<sl_scalar>(type)};
        }
    }
    return {};
}
