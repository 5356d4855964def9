/*
 * A process to attach to: crowd THREADS LATE FAULTS [BORN]
 *
 * It starts THREADS threads, makes the file "ready", and starts BORN more at a steady pace. Once a
 * line comes through the FIFO "go" it starts LATE more. Each thread then takes FAULTS page faults
 * and ends. At last the process writes a line to the FIFO "done", and ends when "go" is closed.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_THREADS = 4096, STACK_BYTES = 1 << 18, PACE_US = 200 };

static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static pthread_t threads[MOST_THREADS];
static long count, faults;

static void *work(void *unused)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_rwlock_rdlock(&gate);
    for (long i = 0; i < faults; i++) {
        *memory = 1;
        madvise((void *)memory, page, MADV_DONTNEED);
    }
    pthread_rwlock_unlock(&gate);
    return unused;
}

static void start(const char *number, useconds_t pause)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_BYTES);
    for (long left = strtol(number, NULL, 10); left > 0; left--) {
        if (count == MOST_THREADS || pthread_create(&threads[count++], &small, work, NULL) != 0)
            exit(1);
        if (pause)
            usleep(pause);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    char byte;
    alarm(60);
    faults = strtol(argv[3], NULL, 10);
    pthread_rwlock_wrlock(&gate);
    start(argv[1], 0);
    close(creat("ready", 0666));
    start(argc > 4 ? argv[4] : "0", PACE_US);
    int go = open("go", O_RDONLY);
    if (read(go, &byte, 1) != 1)
        return 1;
    start(argv[2], 0);
    pthread_rwlock_unlock(&gate);
    while (count > 0)
        pthread_join(threads[--count], NULL);
    return write(open("done", O_WRONLY), "\n", 1) != 1 || read(go, &byte, 1) != 0;
}
