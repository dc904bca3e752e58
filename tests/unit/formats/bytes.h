/* Writing little-endian fields, for the binary files that tests make. */
#ifndef TEST_BYTES_H
#define TEST_BYTES_H

#include "support/check.h"

#include <string.h>

typedef struct bytes {
    uint8_t data[1 << 13];
    size_t size;
} bytes;

static inline void put_zeros(bytes *file, size_t count) {
    require(file->size + count <= sizeof file->data);
    memset(file->data + file->size, 0, count);
    file->size += count;
}

static inline void put_raw(bytes *file, const void *data, size_t count) {
    put_zeros(file, count);
    memcpy(file->data + file->size - count, data, count);
}

static inline void put_u8(bytes *file, int value) {
    put_raw(file, &(uint8_t){(uint8_t)value}, 1);
}

static inline void set_i32(bytes *file, size_t offset, int64_t value) {
    for (size_t i = 0; i < 4; i++) {
        file->data[offset + i] = (uint8_t)((uint64_t)value >> (8 * i));
    }
}

static inline void put_i32s(bytes *file, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_zeros(file, 4);
        set_i32(file, file->size - 4, values[i]);
    }
}

static inline void put_f32s(bytes *file, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        put_i32s(file, &(int64_t){bits}, 1);
    }
}

#define PUT_I32(file, ...)                                                                         \
    put_i32s((file), (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))
#define PUT_F32(file, ...)                                                                         \
    put_f32s((file), (float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})))

#endif
