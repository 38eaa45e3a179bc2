/* gf-supervisor FOLDER XVFB SCREEN PRELOAD AUDIT WORKING-FOLDER PROGRAM NAME [ARGUMENT...]
 *
 * Makes a private folder, starts Xvfb and then the game, and says on its standard input, which is a socket, why the
 * game has ended. When that socket closes, it ends all that they started and deletes the folder. It is a process of
 * its own so that this happens even if goldframe is killed. */
#include "game/record/protocol.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FOLDER = 1, XVFB, SCREEN, PRELOAD, AUDIT, WORKING_FOLDER, PROGRAM, COMMAND };

static int signals;
static pid_t server, game;
static char display[32], server_id[32];

static void report(gf_ending_kind kind, int value)
{
    gf_ending ending = {(int32_t)kind, value};
    send(STDIN_FILENO, &ending, sizeof ending, MSG_NOSIGNAL);
}

/* An Xauthority file with one cookie, for any address and display. */
static bool write_cookie(void)
{
    static const char head[] = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    char entry[sizeof head - 1 + 16];
    memcpy(entry, head, sizeof head - 1);
    int file = open("Xauthority", O_WRONLY | O_CREAT | O_EXCL, 0600);
    return file >= 0 && getentropy(entry + sizeof head - 1, 16) == 0 &&
           write(file, entry, sizeof entry) == (ssize_t)sizeof entry && close(file) == 0;
}

/* LD_PRELOAD and LD_AUDIT cannot hold a path with a space or a colon, so they name links. */
static bool fill_folder(char **arguments)
{
    return chdir(arguments[FOLDER]) == 0 && mkdir("home", 0700) == 0 && mkdir("run", 0700) == 0 &&
           mkdir("tmp", 0700) == 0 && symlink(arguments[PRELOAD], GF_PRELOAD_NAME) == 0 &&
           symlink(arguments[AUDIT], GF_AUDIT_NAME) == 0 && write_cookie();
}

static pid_t fork_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        /* A script that signals its whole group must not reach the others. */
        setpgid(0, 0);
    }
    return child;
}

static void leave_launcher(void)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
}

/* Waits for a child to end, or for `file` if that is not -1. False once it is time to stop. */
static bool wait_for(int file, bool *is_ready)
{
    struct pollfd files[] = {{STDIN_FILENO, POLLIN, 0}, {signals, POLLIN, 0}, {file, POLLIN, 0}};
    struct signalfd_siginfo heard = {.ssi_signo = SIGCHLD};
    poll(files, 3, -1);
    if (files[1].revents && read(signals, &heard, sizeof heard) < 0)
        return false;
    *is_ready = files[2].revents != 0;
    return !files[0].revents && heard.ssi_signo == SIGCHLD;
}

/* It listens only on an abstract socket, so it leaves no file. Its number is far from those of desktops, and always as
 * long. Keys do not repeat, which they would in real time. */
static bool try_server(char **arguments, bool *go_on)
{
    unsigned short number = 0;
    int ready[2];
    if (getentropy(&number, sizeof number) != 0 || pipe(ready) != 0)
        return false;
    char ready_text[16];
    snprintf(display, sizeof display, "DISPLAY=:%d", 10000 + number % 40000);
    snprintf(ready_text, sizeof ready_text, "%d", ready[1]);
    if ((server = fork_child()) == 0) {
        leave_launcher();
        /* Its GLX loads Mesa, which would make a cache in the user's HOME. */
        setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
        execl(arguments[XVFB], "Xvfb", strchr(display, ':'), "-displayfd", ready_text, "-screen", "0",
              arguments[SCREEN], "-auth", "Xauthority", "-nolisten", "tcp", "-nolisten", "unix", "-noreset",
              "-nocursor", "-r", "-s", "0", "-dpi", "96", (char *)NULL);
        perror(arguments[XVFB]);
        _exit(127);
    }
    close(ready[1]);
    /* The whole line, since the server dies if it cannot write it. */
    char last = 0;
    for (bool is_ready = false; last != '\n' && (*go_on = wait_for(ready[0], &is_ready));)
        if (is_ready && read(ready[0], &last, 1) != 1)
            break;
    close(ready[0]);
    return last == '\n';
}

static bool start_server(char **arguments)
{
    /* The number may be taken. */
    bool go_on = true;
    for (int tries = 0; tries < 3 && go_on; tries++)
        if (try_server(arguments, &go_on))
            return true;
    return false;
}

/* The environment lies on the stack, so its size would move the game's addresses from one machine to the next. It is
 * padded to a round number of variables, and of bytes. */
static char **game_variables(void)
{
    enum { ROUND_COUNT = 256, ROUND_BYTES = 32768, PAD_NAME = sizeof "GOLDFRAME_PAD_000=" };
    size_t count = 0, bytes = sizeof display + sizeof server_id, prefix = strlen(GF_GAME_PREFIX);
    while (environ[count])
        count++;
    char **variables = calloc(count + ROUND_COUNT + 3, sizeof *variables);
    if (!variables)
        return NULL;
    variables[0] = display;
    snprintf(variables[1] = server_id, sizeof server_id, GF_SERVER_VARIABLE "=%010d", server);
    count = 2;
    for (char **each = environ; *each; each++)
        if (strncmp(*each, GF_GAME_PREFIX, prefix) == 0)
            bytes += strlen(variables[count++] = *each + prefix) + 1;

    static char pads[ROUND_COUNT * PAD_NAME + ROUND_BYTES];
    size_t pad_count = ROUND_COUNT - count % ROUND_COUNT;
    for (size_t i = 0; i < pad_count; i++)
        snprintf(variables[count++] = pads + i * PAD_NAME, PAD_NAME, "GOLDFRAME_PAD_%03u=", (unsigned char)i);
    memset(pads + pad_count * PAD_NAME - 1, '.', ROUND_BYTES - (bytes + pad_count * PAD_NAME) % ROUND_BYTES);
    return variables;
}

static _Noreturn void become_game(char **arguments)
{
    char **variables = game_variables();
    int launcher = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    if (variables && chdir(arguments[WORKING_FOLDER]) == 0) {
        /* Docker's default profile refuses this. The audit library does most of it anyway. */
        personality(ADDR_NO_RANDOMIZE);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        /* The loader preloads nothing into a program that gains rights, as many do to write their high scores. Only
         * those are denied them, since an AppImage needs its fusermount. */
        struct stat file;
        if (stat(arguments[PROGRAM], &file) == 0 && file.st_mode & (S_ISUID | S_ISGID))
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        leave_launcher();
        execve(arguments[PROGRAM], arguments + COMMAND, variables);
    }
    int number = errno;
    dup2(launcher, STDIN_FILENO);
    report(GF_ENDING_NO_GAME, number);
    _exit(127);
}

/* Sends a signal, which may be 0, to each child but `spared`, and counts them. Orphans become our children. */
static int signal_children(int number, pid_t spared)
{
    int count = 0;
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        char path[64], text[256] = "";
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        snprintf(path, sizeof path, "/proc/%d/stat", id);
        int file = id > 0 && id != spared ? open(path, O_RDONLY) : -1;
        if (file < 0)
            continue;
        const char *name_end = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
        close(file);
        if (name_end && strtol(name_end + 4, NULL, 10) == getpid())
            count += kill(id, number) == 0;
    }
    if (processes)
        closedir(processes);
    return count;
}

/* A script may start the game in the background and leave, so a clean exit counts only once all have gone. */
static void watch_game(void)
{
    bool reported = false, has_left = false, unused;
    while (wait_for(-1, &unused)) {
        int status, last_status = 0;
        for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (child == server && !reported) {
                report(GF_ENDING_NO_SERVER, 0);
                reported = true;
            }
            has_left |= child == game;
            last_status = status;
            if (child == game && status != 0 && !reported) {
                report(GF_ENDING_EXITED, status);
                reported = true;
            }
        }
        if (has_left && !reported && signal_children(0, server) == 0) {
            report(GF_ENDING_EXITED, last_status);
            reported = true;
        }
    }
}

/* The server goes after the game, so that the game does not complain of its loss. Usually there are no others, and no
 * need to look through every process for them. */
static void end_children(void)
{
    for (const pid_t *child = (const pid_t[]){game, server}, *end = child + 2; child < end; child++)
        if (*child > 0 && waitpid(*child, NULL, WNOHANG) == 0 &&
            (kill(-*child, SIGKILL) == 0 || kill(*child, SIGKILL) == 0))
            waitpid(*child, NULL, 0);
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) > 0 || (ended == 0 && signal_children(SIGKILL, 0) > 0);)
        if (ended == 0)
            wait(NULL);
}

static int open_up(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)place;
    if ((kind == FTW_D || kind == FTW_DNR) && (file->st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    return 0;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    remove(path);
    return 0;
}

int main(int count, char **arguments)
{
    if (count <= COMMAND) {
        fputs("This is a part of goldframe, which starts it.\n", stderr);
        return 2;
    }
    closefrom(3);
    sigset_t heard;
    sigemptyset(&heard);
    for (const int *number = (const int[]){SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0}; *number; number++)
        sigaddset(&heard, *number);
    sigprocmask(SIG_SETMASK, &heard, NULL);
    signals = signalfd(-1, &heard, SFD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (mkdir(arguments[FOLDER], 0700) != 0) {
        report(GF_ENDING_NO_FOLDER, errno);
        return 1;
    }

    if (!fill_folder(arguments))
        report(GF_ENDING_NO_FOLDER, errno);
    else if (!start_server(arguments))
        report(GF_ENDING_NO_SERVER, 0);
    else if ((game = fork_child()) == 0)
        become_game(arguments);
    else if (game < 0)
        report(GF_ENDING_NO_GAME, errno);
    else
        watch_game();

    end_children();
    nftw(arguments[FOLDER], open_up, 16, FTW_PHYS | FTW_MOUNT);
    nftw(arguments[FOLDER], remove_entry, 16, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
    return 0;
}
