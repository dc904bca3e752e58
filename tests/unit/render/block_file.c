#include "block_file.h"

enum {
    TABLE = 0x40,
    UNSIGNED = 1 << 14,
};

static void put_u16(bytes *file, int value) {
    put_u8(file, value & 0xFF);
    put_u8(file, value >> 8 & 0xFF);
}

static void align(bytes *file, size_t step) {
    put_zeros(file, (step - file->size % step) % step);
}

/* Returns where its payload will be. */
static size_t command(bytes *file, int code, size_t count, int flags) {
    align(file, 4);
    PUT_I32(file, code << 24 | (int)(count % 256) << 16 | flags | 0x8000 | 37);
    return file->size;
}

/* Bytes that would pass for commands or geometry, if a reader did not step over them. */
static void put_filler(bytes *file, int code, size_t count, int flags, size_t element_bytes) {
    command(file, code, count, flags);
    for (size_t i = 0; i < count * element_bytes; i++) {
        put_u8(file, 0x69);
    }
}

static size_t put_row(bytes *file, const int32_t row[3]) {
    size_t place = command(file, 0x30, 0, 0);
    PUT_I32(file, row[0], row[1], row[2], 0);
    return place;
}

static size_t put_strips(bytes *file, const raw_tfrag *tfrag, int lod) {
    const uint8_t *lengths = tfrag->strips[lod];
    size_t count = strlen((const char *)lengths);
    size_t place = command(file, 0x6E, count + 1, 0);
    for (size_t i = 0; i < count; i++) {
        /* A change of texture, or now and then a flush of the packet. */
        put_u8(file, lengths[i] | (i < (size_t)tfrag->texture_count || i % 5 == 4 ? 0x80 : 0));
        put_u8(file, i % 5 == 4 ? 0xFF : 0);
        put_u16(file, 5 * (int)i);
    }
    PUT_I32(file, 0xFFFFFF00);
    return place;
}

static size_t put_indices(bytes *file, const raw_tfrag *tfrag, int lod) {
    size_t count = 0;
    for (const uint8_t *length = tfrag->strips[lod]; *length; length++) {
        count += *length;
    }
    size_t place = command(file, 0x6E, (count + 3) / 4 + (count == 0), UNSIGNED);
    put_raw(file, tfrag->indices[lod], count + (count == 0));
    return place;
}

static size_t before_tier(const size_t counts[3], int tier) {
    return (tier > 0 ? counts[0] : 0) + (tier > 1 ? counts[1] : 0) + (tier > 2 ? counts[2] : 0);
}

static void put_positions(bytes *file, const raw_tfrag *tfrag, int tier) {
    size_t count = tfrag->position_counts[tier];
    if (count > 0) {
        command(file, 0x69, count, 0);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        put_u16(file, tfrag->positions[before_tier(tfrag->position_counts, tier) + i / 3][i % 3]);
    }
}

static size_t put_records(bytes *file, const raw_tfrag *tfrag, int tier) {
    size_t own = tfrag->position_counts[tier];
    size_t count = tfrag->record_counts[tier];
    if (tier > 0 && own > 0) {
        put_filler(file, 0x6E, (own + 3) / 4, UNSIGNED, 4);
    }
    if (tier > 0 && count > own) {
        put_filler(file, 0x6E, (count - own + 3) / 4, UNSIGNED, 4);
    }
    size_t place = count > 0 ? command(file, 0x6D, count, 0) : 0;
    for (size_t i = 0; i < count; i++) {
        PUT_I32(file, 0x10000800);
        put_u16(file, 0x1000);
        put_u16(file, tfrag->records[before_tier(tfrag->record_counts, tier) + i]);
    }
    return place;
}

static size_t next_part(bytes *file) {
    align(file, 16);
    return file->size;
}

static void put_lists(bytes *file, const raw_tfrag *tfrag, raw_places *places) {
    const int32_t other_row[3] = {0x45000000, 0x45000000, 0};
    places->lists[0] = next_part(file);
    command(file, 0x05, 0, 0);
    places->indices[2] = put_indices(file, tfrag, 2);
    places->strips[2] = put_strips(file, tfrag, 2);

    places->lists[1] = next_part(file);
    put_filler(file, 0x6D, 5, UNSIGNED, 8);
    put_filler(file, 0x6C, 5 * (size_t)tfrag->texture_count, 0, 16);
    put_row(file, other_row);
    places->base_records = put_records(file, tfrag, 0);
    places->origin = put_row(file, tfrag->origin);
    command(file, 0x01, 0, 0);
    put_positions(file, tfrag, 0);
    put_row(file, other_row);

    places->lists[2] = next_part(file);
    places->strips[1] = put_strips(file, tfrag, 1);
    places->indices[1] = put_indices(file, tfrag, 1);

    places->lists[3] = next_part(file);
    put_records(file, tfrag, 1);
    put_positions(file, tfrag, 1);

    places->lists[4] = next_part(file);
    put_positions(file, tfrag, 2);
    places->strips[0] = put_strips(file, tfrag, 0);
    places->indices[0] = put_indices(file, tfrag, 0);
    put_records(file, tfrag, 2);
}

static void put_tfrag(bytes *file, const raw_tfrag *tfrag, raw_places *places) {
    put_lists(file, tfrag, places);
    size_t base = places->lists[0];
    size_t colors = next_part(file);
    put_filler(file, 0x7F, 3, 0, 4);
    size_t lights = next_part(file);
    put_filler(file, 0x7F, 3, 0, 4);
    places->minis = next_part(file);
    for (int i = 0; i < tfrag->mini_count; i++) {
        put_f32s(file, tfrag->sphere, 3);
        PUT_I32(file, 512 | 200 << 16 | i << 24);
    }
    size_t corners = next_part(file);
    for (int i = 0; i < 32; i++) {
        put_u16(file, i % 4 < 3 ? tfrag->corners[i / 4][i % 4] : 0);
    }

    bytes header = {0};
    put_f32s(&header, tfrag->sphere, 4);
    PUT_I32(&header, (int64_t)base - TABLE);
    put_zeros(&header, 0x40 - header.size);
    const size_t offsets[][2] = {{0x16, places->lists[1]}, {0x18, places->lists[2]},
                                 {0x1A, places->lists[3]}, {0x1C, places->lists[1] + 48},
                                 {0x1E, colors},           {0x2E, places->minis},
                                 {0x30, lights},           {0x38, corners}};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        header.data[offsets[i][0]] = (uint8_t)(offsets[i][1] - base);
        header.data[offsets[i][0] + 1] = (uint8_t)((offsets[i][1] - base) >> 8);
    }
    header.data[0x22] = (uint8_t)((places->lists[4] - places->lists[1]) / 16);
    header.data[0x27] = tfrag->base_only;
    header.data[0x28] = (uint8_t)tfrag->texture_count;
    header.data[0x29] = 1;
    header.data[0x2C] = (uint8_t)tfrag->mini_count;
    header.data[0x3C] = (uint8_t)before_tier(tfrag->position_counts, 3);
    for (const uint8_t *length = tfrag->strips[0]; *length; length++) {
        header.data[0x3D] += (uint8_t)(*length - 2);
    }
    memcpy(file->data + places->header, header.data, header.size);
}

raw_places write_block(bytes *file, const raw_tfrag *tfrags, size_t count, float lod_base) {
    file->size = 0;
    PUT_I32(file, TABLE, (int64_t)count);
    PUT_F32(file, lod_base);
    put_zeros(file, TABLE + 0x40 * count - file->size);
    raw_places places = {0};
    for (size_t i = 0; i < count; i++) {
        places.header = TABLE + 0x40 * i;
        put_tfrag(file, &tfrags[i], &places);
    }
    return places;
}
