#include "harness/text.h"

#include <bit>
#include <cstdio>

std::string size_name(std::uint64_t count)
{
    return std::has_single_bit(count) ? "2^" + std::to_string(std::countr_zero(count))
                                      : std::to_string(count);
}

std::string fixed(double value, int decimals)
{
    char text[64];
    std::snprintf(text, sizeof text, "%.*f", decimals, value);
    return text;
}

std::string time_name(double us)
{
    return fixed(us, us < 10 ? 2 : us < 1000 ? 1 : 0);
}
