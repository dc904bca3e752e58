/* Writing PNG files. */
#ifndef TEST_PICTURES_H
#define TEST_PICTURES_H

#include "support/check.h"
#include "support/files.h"

#include <png.h>

typedef struct picture {
    uint32_t columns;
    uint32_t rows;
    int bits; /* 8 or 16. */
    int colour_type;
    const uint16_t *values; /* One for each channel of each pixel. */
    bool interlaced;
} picture;

static inline const char *write_png(const char *name, picture image) {
    const char *path = write_text(name, "");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    require(file && info);
    png_init_io(png, file);
    png_set_IHDR(png, info, image.columns, image.rows, image.bits, image.colour_type,
                 image.interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1 / 2.2); /* Which must not change a height. */
    png_set_compression_level(png, 0);
    png_write_info(png, info);
    size_t width = image.columns * (size_t)png_get_channels(png, info);
    size_t passes = (size_t)png_set_interlace_handling(png);
    png_byte row[256];
    require(2 * width <= sizeof row);
    for (size_t i = 0; i < passes * image.rows; i++) {
        png_byte *byte = row;
        for (size_t j = 0; j < width; j++) {
            uint16_t value = image.values[i % image.rows * width + j];
            if (image.bits == 16) {
                *byte++ = (png_byte)(value >> 8);
            }
            *byte++ = (png_byte)value;
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    return path;
}

#endif
