#include "harness/matrix/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/support/text.h"

#define TIB 0x1p40

/* The first five are the ones that are written. */
static const struct {
    const char *name;
    double bytes;
} units[] = {
    {"TiB", TIB}, {"GiB", GIB}, {"MiB", MIB}, {"KiB", KIB}, {"B", 1},    {"", 1},     {"T", TIB},
    {"G", GIB},   {"M", MIB},   {"K", KIB},   {"TB", 1e12}, {"GB", 1e9}, {"MB", 1e6}, {"kB", 1e3},
};

bool quantity_parse(const char *text, struct quantity *quantity)
{
    size_t digits = strspn(text, "0123456789.");
    const char *unit = text + digits;
    char *end;
    double number = strtod(text, &end);

    if (strcasecmp(text, "default") == 0) {
        *quantity = (struct quantity){1, BASE_SET_ASIDE_DEFAULT};
        return true;
    }
    if (end != unit)
        return false;
    if (strcasecmp(unit, "L2") == 0 || strcasecmp(unit, "max") == 0) {
        double factor = digits ? round(number * 1e4) / 1e4 : 1;

        *quantity = (struct quantity){factor, strcasecmp(unit, "L2") == 0 ? BASE_L2 : BASE_SET_ASIDE_MAX};
        if (factor == 0)
            quantity->base = BASE_BYTES;
        return factor <= (quantity->base == BASE_L2 ? 4096 : 1);
    }
    for (size_t i = 0; digits && i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            *quantity = (struct quantity){round(number * units[i].bytes), BASE_BYTES};
            return quantity->factor <= TIB && (units[i].bytes > 1 || number == quantity->factor);
        }
    }
    return false;
}

void quantity_format(struct quantity quantity, char *text, size_t capacity)
{
    size_t unit = 0;

    if (quantity.base == BASE_SET_ASIDE_DEFAULT) {
        snprintf(text, capacity, "default");
    } else if (quantity.base == BASE_SET_ASIDE_MAX && quantity.factor == 1) {
        snprintf(text, capacity, "max");
    } else if (quantity.base != BASE_BYTES) {
        snprintf(text, capacity, "%.8g%s", quantity.factor, quantity.base == BASE_L2 ? "L2" : "max");
    } else if (quantity.factor == 0) {
        snprintf(text, capacity, "0");
    } else {
        while (fmod(quantity.factor, units[unit].bytes) != 0)
            unit++;
        snprintf(text, capacity, "%.0f%s", quantity.factor / units[unit].bytes, units[unit].name);
    }
}

size_t quantity_bytes(struct quantity quantity, const struct gpu *gpu)
{
    switch (quantity.base) {
    case BASE_L2:
        return (size_t)llround(quantity.factor * (double)gpu->l2_bytes) / KIB * KIB;
    case BASE_SET_ASIDE_MAX:
        return (size_t)llround(quantity.factor * (double)gpu->set_aside_max);
    case BASE_SET_ASIDE_DEFAULT:
        return gpu->set_aside_default;
    default:
        return (size_t)quantity.factor;
    }
}
