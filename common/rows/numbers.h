/* Between numbers and text. C++'s <charconv> does this several times as fast as strtof and printf.
 */
#ifndef SL_ROWS_NUMBERS_H
#define SL_ROWS_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SL_NUMBER_BYTES = 32
};

/* Whether the whole text is a number, as strtof reads them. */
bool sl_parse_float(const char *text, float *value);
bool sl_parse_double(const char *text, double *value);

/* These write the fewest digits that read back as the same value, and return their length. */
size_t sl_format_float(char text[SL_NUMBER_BYTES], float value);
size_t sl_format_double(char text[SL_NUMBER_BYTES], double value);
size_t sl_format_signed(char text[SL_NUMBER_BYTES], int64_t value);
size_t sl_format_unsigned(char text[SL_NUMBER_BYTES], uint64_t value);

#ifdef __cplusplus
}
#endif

#endif
