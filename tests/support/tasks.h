/* Parts of a test that run on another thread or in a child. */
#ifndef TESTS_SUPPORT_TASKS_H
#define TESTS_SUPPORT_TASKS_H

#include "support/test.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

/** @p argument is a pointer or an integer. */
#define spawn(body, argument) start_thread(body, (void *)(intptr_t)(argument))
pthread_t start_thread(void *(*body)(void *), void *argument);

/* These two give what the body returned. */
void *join(pthread_t thread);
#define in_thread(body, argument) join(spawn(body, argument))

/** Runs @p count threads at once, and waits for them. Each gets its number, from 1. */
void run_threads(int count, void *(*body)(void *));

/** Waits until all the threads of run_threads() have come here. */
void meet(void);

void assert_child_succeeds(pid_t child);

/** The body fails the test by REQUIRE(), or any other exit status than 0. */
void in_child(void (*body)(int argument), int argument);

/** A child that calls @p body, which does not return, once *gate is closed. */
pid_t fork_waiting(int *gate, void (*body)(void));

/** Runs a body that may print, exit or crash. Gives the wait status, and what it printed. */
int run_apart(void (*body)(void *), void *argument, char *output, size_t size);

#endif
