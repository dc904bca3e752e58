#include "base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

size_t sl_base64_encode(const uint8_t *bytes, size_t size, char *text) {
    size_t length = 0;
    for (size_t first = 0; first < size; first += 3) {
        uint32_t bits = 0;
        for (size_t i = first; i < first + 3; i++) {
            bits = bits << 8 | (i < size ? bytes[i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            text[length++] = (char)(first + i <= size ? alphabet[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
    return length;
}

bool sl_base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size) {
    uint8_t values[256] = {['-'] = 63, ['_'] = 64}; /* One more than each digit's. */
    for (uint8_t i = 0; i < 64; i++) {
        values[(uint8_t)alphabet[i]] = i + 1;
    }
    while (length > 0 && text[length - 1] == '=') {
        length--;
    }
    *size = 0;
    uint32_t bits = 0;
    for (size_t i = 0, held = 0; i < length; i++) {
        if (!values[(uint8_t)text[i]]) {
            return false;
        }
        bits = bits << 6 | (values[(uint8_t)text[i]] - 1U);
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> held);
        }
    }
    return length % 4 != 1;
}
