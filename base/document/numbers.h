/* Numbers as people write them. */
#ifndef DOCUMENT_NUMBERS_H
#define DOCUMENT_NUMBERS_H

struct word {
    char text[96];
};

/* Three significant digits or all of the whole part, without an exponent: "4630", "51.4". */
struct word number_words(double number);

/* "18.75 MiB" */
struct word size_words(double bytes);

/* Enough significant digits to give a set-aside such as 15.625 MiB exactly. */
int size_digits(double amount);

/* The unit that suits an amount, and how many of the given unit it holds. */
struct unit {
    const char *name;
    double scale;
};

struct unit unit_for(double amount, const char *unit);

/* "6.64 µs", "43.1 GB/s", "1.36×", "96.6%" */
struct word amount_words(double amount, const char *unit);

#endif
