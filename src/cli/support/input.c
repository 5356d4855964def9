#include "cli/support/input.h"

#include "cli/support/base.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_all(int fd, const char *bytes, ssize_t count)
{
    for (ssize_t done; count > 0; bytes += done, count -= done)
        if ((done = write(fd, bytes, (size_t)count)) < 0)
            return false;
    return true;
}

/* It stays only a pipe's length ahead of the command, so endless input does no harm. */
static _Noreturn void copy_input(int copy, int onward)
{
    char bytes[1 << 16];
    bool is_whole = true;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_IGN);
    for (ssize_t count; (count = read(STDIN_FILENO, bytes, sizeof bytes)) != 0;) {
        if (count < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){STDIN_FILENO, .events = POLLIN}, 1, -1);
            continue;
        }
        /* The first run gets all. A copy that is not whole is marked as unreadable. */
        if (is_whole && !write_all(copy, bytes, count)) {
            is_whole = false;
            fchmod(copy, 0);
        }
        if (count < 0 || !write_all(onward, bytes, count))
            break;
    }
    _exit(0);
}

const char *cli_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

static int open_nameless(void)
{
    char *path = cli_print("%s/papillon-XXXXXX", cli_temporary_folder());
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    free(path);
    return file;
}

bool cli_input_keep(struct cli_input *input)
{
    struct stat status;
    *input = (struct cli_input){lseek(STDIN_FILENO, 0, SEEK_CUR), -1, 0};
    if (fstat(STDIN_FILENO, &status) < 0 || !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return true;
    int ends[2];
    input->copy = open_nameless();
    if (input->copy < 0 || pipe(ends) < 0 || (input->copier = fork()) < 0) {
        cli_warn("cannot keep the standard input for the second run: %s; take it from a file with "
                 "'<', or set TMPDIR",
                 strerror(errno));
        return false;
    }
    if (!input->copier) {
        close(ends[0]);
        copy_input(input->copy, ends[1]);
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    return true;
}

static void stop_copier(struct cli_input *input)
{
    /* A wait for any child may have taken it already. */
    if (input->copier > 0 && waitpid(input->copier, NULL, WNOHANG) == 0) {
        kill(input->copier, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(input->copier, NULL, 0));
    }
    input->copier = 0;
}

bool cli_input_rewind(struct cli_input *input)
{
    struct stat status;
    stop_copier(input);
    if (input->copy >= 0) {
        if (fstat(input->copy, &status) < 0 || !(status.st_mode & S_IRUSR)) {
            cli_warn("there was no room to keep the standard input for the second run; take it "
                     "from a file with '<', or set TMPDIR");
            return false;
        }
        dup2(input->copy, STDIN_FILENO);
        input->offset = 0;
    }
    if (isatty(STDIN_FILENO))
        return freopen("/dev/null", "r", stdin);
    if (input->offset >= 0)
        lseek(STDIN_FILENO, input->offset, SEEK_SET);
    return true;
}

void cli_input_end(struct cli_input *input)
{
    stop_copier(input);
    if (input->copy >= 0)
        close(input->copy);
}
