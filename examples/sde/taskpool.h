/* A toy library that exports one software-defined event of each kind. */
#ifndef TASKPOOL_H
#define TASKPOOL_H

void taskpool_open(void);

/** Runs one task, which needs a scratch buffer of @p size bytes; 0 on success. */
int taskpool_run(int size);

void taskpool_close(void);

#endif
