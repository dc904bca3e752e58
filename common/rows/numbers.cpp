#include "numbers.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace {

template <typename... Arguments> size_t format(char *text, Arguments... arguments) {
    char *end = std::to_chars(text, text + SL_NUMBER_BYTES - 1, arguments...).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

/* People would rather read 100000 than 1e+05, which is shorter. */
template <typename Real> size_t format_real(char *text, Real value) {
    Real size = std::fabs(value);
    bool is_plain = size == 0 || (size >= Real(1e-4) && size < Real(1e9));
    return format(text, value, is_plain ? std::chars_format::fixed : std::chars_format::scientific);
}

template <typename Real, typename Fallback>
bool parse(const char *text, Real *value, Fallback fallback) {
    const char *end = text + std::strlen(text);
    std::from_chars_result parsed = std::from_chars(text, end, *value);
    if (parsed.ec == std::errc() && parsed.ptr == end) {
        return true;
    }
    /* Only C's functions take a plus sign, hexadecimal, and what is too large or too small. */
    char *rest = nullptr;
    *value = fallback(text, &rest);
    return rest != text && rest == end;
}

} // namespace

bool sl_parse_float(const char *text, float *value) {
    return parse(text, value, std::strtof);
}

bool sl_parse_double(const char *text, double *value) {
    return parse(text, value, std::strtod);
}

size_t sl_format_float(char text[SL_NUMBER_BYTES], float value) {
    return format_real(text, value);
}

size_t sl_format_double(char text[SL_NUMBER_BYTES], double value) {
    return format_real(text, value);
}

size_t sl_format_signed(char text[SL_NUMBER_BYTES], int64_t value) {
    return format(text, value);
}

size_t sl_format_unsigned(char text[SL_NUMBER_BYTES], uint64_t value) {
    return format(text, value);
}
