/* Binary numbers whose type a file chooses. */
#ifndef SL_SCALARS_H
#define SL_SCALARS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum sl_scalar {
    SL_INT8,
    SL_UINT8,
    SL_INT16,
    SL_UINT16,
    SL_INT32,
    SL_UINT32,
    SL_FLOAT32,
    SL_FLOAT64,
} sl_scalar;

static inline size_t sl_scalar_bytes(sl_scalar type) {
    return type <= SL_UINT8 ? 1 : type <= SL_UINT16 ? 2 : type <= SL_FLOAT32 ? 4 : 8;
}

/* A double holds every value of every type exactly. */
static inline double sl_scalar_load(sl_scalar type, const uint8_t *bytes, bool big_endian) {
    size_t size = sl_scalar_bytes(type);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    switch (type) {
    case SL_INT8:
        return (int8_t)bits;
    case SL_INT16:
        return (int16_t)bits;
    case SL_INT32:
        return (int32_t)bits;
    case SL_FLOAT32: {
        float value;
        uint32_t low = (uint32_t)bits;
        memcpy(&value, &low, sizeof value);
        return value;
    }
    case SL_FLOAT64: {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    default:
        return (double)bits;
    }
}

#endif
