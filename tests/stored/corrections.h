/* The values that a release printed wrongly for its stored files. */
#ifndef TESTS_STORED_CORRECTIONS_H
#define TESTS_STORED_CORRECTIONS_H

/** Where a value stands. A member of JSON goes by the name of its column in CSV. */
struct place {
    const char *fixture, *region, *metric, *column;
};

/** What must be printed there today in place of @p stored, which is mostly @p stored itself. */
const char *corrected(struct place place, const char *stored);

#endif
