// Small helpers for text.
#ifndef BENCH_TEXT_H
#define BENCH_TEXT_H

#include <cstdint>
#include <string>

// "2^20" for a power of two, else the digits.
std::string size_name(std::uint64_t count);

std::string fixed(double value, int decimals);

// Microseconds to three or four figures.
std::string time_name(double us);

#endif
