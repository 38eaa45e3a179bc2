/* What happens at each swap: the frame goes to the launcher, the clock steps, and the next frame's input arrives. */
#include "game/record/preload/preload.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
static char socket_name[64];
static int launcher = -1, shared = -1;
static const gf_plan *plan;
static gf_swap message;
static int inputs_sent;
static atomic_bool has_first_input, is_talking;

/* Before the game can change its environment. */
static __attribute__((constructor)) void note_address(void)
{
    const char *name = getenv(GF_SOCKET_VARIABLE);
    snprintf(socket_name, sizeof socket_name, "%s", name ? name : "");
    const char *first_input = getenv(GF_FIRST_INPUT_VARIABLE);
    has_first_input = first_input && *first_input == '1';
}

int connect_to_launcher(int type, const char *ending)
{
    /* Another library's constructor may call GL before ours has run. */
    if (!socket_name[0])
        note_address();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s%s", socket_name, ending);
    int file = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    if (connect(file, (struct sockaddr *)&address, offsetof(struct sockaddr_un, sun_path) + 1 + (socklen_t)length) == 0)
        return file;
    close(file);
    return -1;
}

bool waits_for_launcher(void)
{
    return is_talking || is_trace_full();
}

static void tell_launcher(void)
{
    is_talking = true;
    while (send(launcher, &message, sizeof message, MSG_NOSIGNAL) < 0)
        if (errno != EINTR)
            _exit(1);
    is_talking = false;
}

static void ask_for_plan(void);

void give_up(const char *why)
{
    ask_for_plan();
    message.failed = true;
    snprintf(message.text, sizeof message.text, "%s", why);
    tell_launcher();
    _exit(1);
}

/* Waits for a byte, and returns the file that came with it, or -1. */
static int hear_launcher(void)
{
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct iovec part = {&byte, 1};
    struct msghdr heard = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    ssize_t size;
    is_talking = true;
    while ((size = recvmsg(launcher, &heard, MSG_CMSG_CLOEXEC)) != 1)
        if (size == 0 || errno != EINTR)
            _exit(1);
    is_talking = false;
    int file = -1;
    if (CMSG_FIRSTHDR(&heard))
        memcpy(&file, CMSG_DATA(CMSG_FIRSTHDR(&heard)), sizeof file);
    return file;
}

static void ask_for_plan(void)
{
    if (plan)
        return;
    if ((launcher = connect_to_launcher(SOCK_SEQPACKET, "")) < 0) {
        fputs("goldframe: this process draws, but another is being recorded, or " GF_SOCKET_VARIABLE " is lost\n",
              stderr);
        _exit(1);
    }
    shared = hear_launcher();
    struct stat file;
    if (fstat(shared, &file) != 0 ||
        (plan = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, shared, 0)) == MAP_FAILED)
        give_up("it has no memory left to share");
    message.frame = -plan->skip;
}

/* The third room is for reading into. A window whose size has changed ends the run, so its pixels are not wanted. */
static void begin_frame(const surface *window)
{
    static uint8_t *pixels;
    static int width, height;
    size_t room = gf_frame_room(window->width, window->height);
    if (message.frame == 0) {
        width = window->width;
        height = window->height;
        name_driver(window, message.text, sizeof message.text);
        if (ftruncate(shared, plan->pixels_at + 3 * (off_t)room) != 0 ||
            (pixels = mmap(NULL, 3 * room, PROT_READ | PROT_WRITE, MAP_SHARED, shared, plan->pixels_at)) == MAP_FAILED)
            give_up("it has no memory left to share");
    } else {
        hear_launcher();
    }
    if (window->width == width && window->height == height)
        begin_capture(window, pixels + (size_t)(message.frame % 2) * room, pixels + 2 * room);
}

/* GLFW clears each window that it makes, and swaps, before it shows it. */
static bool is_blank(const surface *window)
{
    static uintptr_t last;
    bool is_new = window->id != last;
    last = window->id;
    return is_new && message.frame == -plan->skip && has_initial_clear_color(window) && is_hidden(window);
}

void before_swap(const surface *window)
{
    pthread_mutex_lock(&one_at_a_time);
    become_drawing_thread();
    ask_for_plan();
    message.width = window->width;
    message.height = window->height;
    message.is_egl = window->is_egl;
    message.is_blank = is_blank(window);
    if (!message.is_blank)
        has_first_input = false;
    if (message.frame >= 0 && !message.is_blank && !our_tracer())
        begin_frame(window);
}

/* As with vsync, a frame lasts 1/fps unless the game has slept for longer. Counting from one start adds up no error. */
static int64_t next_frame_time(void)
{
    static int64_t start, frames;
    int64_t now = game_time();
    if (message.frame == 1 - plan->skip)
        start = now;
    int64_t next = start + (int64_t)((double)++frames * (double)SECOND / plan->fps + 0.5);
    if (next >= now)
        return next;
    frames = 0;
    return start = now;
}

static void send_due_input(const surface *window)
{
    bool is_shown = focus_window(window);
    int end = inputs_sent;
    while (end < plan->input_count && plan->input[end].frame <= message.frame)
        end++;
    /* Some games show their window only once it has a picture. */
    if (end == inputs_sent || (!is_shown && message.frame == 1 - plan->skip))
        return;
    if (!is_shown)
        give_up("it shows no window that could take its \"input\"");
    send_input(plan->input + inputs_sent, end - inputs_sent);
    inputs_sent = end;
}

void send_first_input(void)
{
    surface window;
    if (!has_first_input || !is_drawing_thread() || pthread_mutex_trylock(&one_at_a_time) != 0)
        return;
    if (find_current_surface(&window) && takes_first_input(&window)) {
        has_first_input = false;
        ask_for_plan();
        send_due_input(&window);
    }
    pthread_mutex_unlock(&one_at_a_time);
}

static void end_frame(const surface *window)
{
    /* exit() would run destructors under the game's other threads, which crashes many. */
    if (++message.frame == plan->length) {
        if (our_tracer())
            flush_trace();
        _exit(0);
    }
    send_due_input(window);
    advance_clock(next_frame_time());
}

void after_swap(const surface *window)
{
    end_capture(window);
    tell_launcher();
    forget_window();
    if (!message.is_blank)
        end_frame(window);
    pthread_mutex_unlock(&one_at_a_time);
}
