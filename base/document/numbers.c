#include "base/document/numbers.h"

#include <math.h>

#include "base/support/text.h"

struct word number_words(double number)
{
    struct word word;
    double rounded_up = 1.0005 * fabs(number); /* 0.9996 is 1.00, not 1.000 */
    int decimals = rounded_up > 0 ? (int)fmin(8, fmax(0, 2 - floor(log10(rounded_up)))) : 0;

    FORMAT_STRING(word.text, "%.*f", decimals, number);
    return word;
}

int size_digits(double amount)
{
    return fmod(amount, 0.125) == 0 ? 5 : 4;
}

struct word size_words(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    struct word word;
    size_t unit = 0;

    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    FORMAT_STRING(word.text, "%.*g %s", size_digits(bytes), bytes, bytes == 0 ? "MiB" : units[unit]);
    return word;
}

struct unit unit_for(double amount, const char *unit)
{
    if (same_string(unit, "share"))
        return (struct unit){"%", 0.01};
    if (same_string(unit, "x"))
        return (struct unit){"×", 1};
    if (!same_string(unit, "ns") || amount < 1e3)
        return (struct unit){unit, 1};
    return amount < 1e6 ? (struct unit){"µs", 1e3} : (struct unit){"ms", 1e6};
}

struct word amount_words(double amount, const char *unit)
{
    struct unit suited = unit_for(amount, unit);
    struct word word;

    FORMAT_STRING(word.text, "%.64s%s%.16s", number_words(amount / suited.scale).text,
                  list_contains("% ×", ' ', suited.name) ? "" : " ", suited.name);
    return word;
}
