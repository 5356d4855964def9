/* The whole kit for tests of the library on a scripted machine. */
#ifndef TESTS_SUPPORT_SCRIPTED_H
#define TESTS_SUPPORT_SCRIPTED_H

#include "support/machine.h"
#include "support/sets.h"
#include "support/tasks.h"
#include "support/workers.h"

/** fresh_machine(), with the library initialised. */
int fresh_library(void **state);

/** Whatever a test leaves running, the shutdown must release: this teardown fails otherwise. */
int shut_down(void **state);

#define scripted_test(test) scripted_test_on("linux", test)
#define scripted_test_on(machine, test) \
    cmocka_unit_test_prestate_setup_teardown(test, fresh_library, shut_down, machine)
#define test_before_init(test) cmocka_unit_test_setup_teardown(test, fresh_machine, shut_down)

#endif
