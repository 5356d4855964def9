/* Whether the latest sh() printed all that a release did. It may have printed more. */
#ifndef TESTS_STORED_LIKENESS_H
#define TESTS_STORED_LIKENESS_H

enum likeness {
    SAME_VALUES,
    SAME_SHAPE, /* the same columns, or members of the same types */
};

/** Compares with the stored file @p fixture / @p file, which is CSV or JSON as its name says. */
void assert_printed(enum likeness likeness, const char *fixture, const char *file);

#endif
