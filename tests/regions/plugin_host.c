/* Unloads a plugin that a thread has used. The thread ends, a child comes and goes, and the program
 * exits or raises a signal. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *use_and_unload(void *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin || ((int (*)(void))dlsym(plugin, "work"))() != 0 || dlclose(plugin) != 0)
        _exit(99);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    int status;
    pthread_create(&thread, NULL, use_and_unload, argv[1]);
    pthread_join(thread, NULL);
    if (fork() == 0)
        exit(0);
    if (wait(&status) < 0 || status != 0)
        return 98;
    if (argc > 2)
        raise((int)strtol(argv[2], NULL, 10));
    return 0;
}
