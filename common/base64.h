/* Base 64, for bytes in JSON. */
#ifndef SL_BASE64_H
#define SL_BASE64_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes (size + 2) / 3 * 4 characters, and returns that number. */
size_t sl_base64_encode(const uint8_t *bytes, size_t size, char *text);

/* Takes the standard alphabet or that for URLs, padded or not. `bytes` needs room for three
 * quarters of the length. */
bool sl_base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size);

#endif
