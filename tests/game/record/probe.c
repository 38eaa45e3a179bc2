/* probe WAY WHAT: a game for tests, on plain Xlib. WAY is how it finds its swap, and WHAT is what it does in each
 * frame. It shows one number, as the colour of its window. */
#define _GNU_SOURCE
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "not so: %s\n", #condition), exit(9)))

static Display *display;
static Window window;
static bool is_single;
static EGLDisplay egl;
static EGLSurface surface;
static void (*glx_swap)(Display *, GLXDrawable);
static EGLBoolean (*egl_swap)(EGLDisplay, EGLSurface, const EGLint *, EGLint);

static void *from_library(const char *library, const char *name)
{
    return dlsym(dlopen(library, RTLD_NOW), name);
}

static XVisualInfo *choose_visual(Display *connection)
{
    return glXChooseVisual(connection, 0,
                           (int[]){GLX_RGBA, GLX_RED_SIZE, 8, is_single ? None : GLX_DOUBLEBUFFER, None});
}

static void open_window(const char *way)
{
    CHECK(display = XOpenDisplay(NULL));
    CHECK(XInternAtom(display, "_NET_WM_STATE", True) && !XInternAtom(display, "OF_NO_DESKTOP", True));
    XVisualInfo *visual = choose_visual(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, DefaultRootWindow(display), visual->visual, AllocNone),
        .event_mask = KeyPressMask | KeyReleaseMask | ButtonPressMask | PointerMotionMask | StructureNotifyMask};
    window = XCreateWindow(display, DefaultRootWindow(display), 100, 50, 63, 48, 0, visual->depth, InputOutput,
                           visual->visual, CWColormap | CWEventMask, &attributes);
    if (strcmp(way, "hidden") != 0)
        XMapWindow(display, window);
    if (strncmp(way, "egl", 3) != 0) {
        glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
        void *(*look_up)(const char *) = from_library("libGL.so.1", "glXGetProcAddressARB");
        glx_swap = !strcmp(way, "split")   ? from_library("libGLX.so.0", "glXSwapBuffers")
                   : !strcmp(way, "dlsym") ? from_library("libGL.so.1", "glXSwapBuffers")
                   : !strcmp(way, "proc")  ? look_up("glXSwapBuffers")
                                           : (void *)glXSwapBuffers;
        /* As GLFW does. */
        if (!strcmp(way, "hidden")) {
            glClear(GL_COLOR_BUFFER_BIT);
            glx_swap(display, window);
            XMapWindow(display, window);
            XSync(display, False);
        }
        return;
    }
    EGLConfig config;
    EGLint count;
    CHECK(eglInitialize(egl = eglGetDisplay(display), NULL, NULL));
    eglChooseConfig(egl, (EGLint[]){EGL_RED_SIZE, 8, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE}, &config, 1,
                    &count);
    surface = eglCreateWindowSurface(egl, config, window, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface,
                         eglCreateContext(egl, config, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE})));
    void *(*look_up)(const char *) = from_library("libEGL.so.1", "eglGetProcAddress");
    egl_swap = !strcmp(way, "egl-dlsym")    ? from_library("libEGL.so.1", "eglSwapBuffers")
               : !strcmp(way, "egl-damage") ? look_up("eglSwapBuffersWithDamageKHR")
                                            : (void *)eglSwapBuffers;
}

static struct timespec in_milliseconds(clockid_t clock, long count)
{
    struct timespec time;
    clock_gettime(clock, &time);
    long nanoseconds = time.tv_nsec + count * 1000000;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static unsigned milliseconds(int frame)
{
    static struct timespec start;
    struct timespec now = in_milliseconds(CLOCK_MONOTONIC, 0);
    start = frame == 0 ? now : start;
    return (unsigned)(((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec + 500) / 1000000);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

/* A frame for each way of letting time pass. */
static unsigned waits(int frame)
{
    unsigned before = milliseconds(frame);
    struct timespec deadline = in_milliseconds(frame == 3 ? CLOCK_MONOTONIC : CLOCK_REALTIME, 30);
    sem_t semaphore;
    if (frame == 1)
        sleep(1000);
    if (frame == 2)
        usleep(30000);
    if (frame == 3)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL);
    if (frame == 4 && pthread_mutex_lock(&mutex) == 0)
        while (pthread_cond_timedwait(&condition, &mutex, &deadline) != ETIMEDOUT)
            continue;
    if (frame == 5 && sem_init(&semaphore, 0, 0) == 0)
        CHECK(sem_timedwait(&semaphore, &deadline) != 0 && errno == ETIMEDOUT);
    if (frame == 6)
        poll(&(struct pollfd){ConnectionNumber(display), 0, 0}, 1, 30);
    while (frame == 7 && milliseconds(frame) < before + 30)
        continue;
    return milliseconds(frame) - before;
}

static atomic_uint ticks, loaded;
static sem_t asked;

static void *tick(void *unused)
{
    for (; usleep(4000) == 0; ticks++)
        continue;
    return unused;
}

static void *load(void *semaphore)
{
    sem_wait(semaphore);
    for (volatile int i = 0; i < 30000000; i++)
        continue;
    loaded = 1000;
    return NULL;
}

static void *nap(void *unused)
{
    usleep(50000);
    return unused;
}

static unsigned threads(int frame)
{
    pthread_t thread;
    unsigned seen = ticks + loaded;
    if (frame == 0 && sem_init(&asked, 0, 0) == 0) {
        pthread_create(&thread, NULL, tick, NULL);
        pthread_create(&thread, NULL, load, &asked);
    }
    if (frame == 2)
        sem_post(&asked);
    /* This waits for a thread that waits for the clock. */
    if (frame == 4 && pthread_create(&thread, NULL, nap, NULL) == 0)
        pthread_join(thread, NULL);
    return seen;
}

/* Two timers, each of which works for a while, and then notes its turn as a bit. */
static void *take_turns(void *is_second)
{
    for (; usleep(is_second ? 7000 : 3000) == 0; ticks = ticks * 2 + (is_second != NULL))
        for (volatile int i = 0; i < (is_second ? 0 : 300000); i++)
            continue;
    return NULL;
}

static unsigned turns(int frame)
{
    pthread_t thread;
    for (int i = 0; frame == 0 && i < 2; i++)
        pthread_create(&thread, NULL, take_turns, i ? "" : NULL);
    return atomic_exchange(&ticks, 1);
}

static sem_t handed, handed_back;

static void *hand_back(void *unused)
{
    while (sem_wait(&handed) == 0)
        sem_post(&handed_back);
    return unused;
}

/* Each of its jobs is a hundred steps, in which it sleeps while another works: a thread, the X server, or whoever
 * reads its GL calls. */
static void *do_jobs(void *helper)
{
    static unsigned noise[1 << 14];
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++)
        noise[i] = (unsigned)random();
    Display *own = XOpenDisplay(NULL);
    glXMakeCurrent(own, window, glXCreateContext(own, choose_visual(own), NULL, True));
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    while (sem_wait(&asked) == 0) {
        for (int i = 0; i < 100; i++, loaded++) {
            if (!strcmp(helper, "thread") && sem_post(&handed) == 0)
                sem_wait(&handed_back);
            if (!strcmp(helper, "server"))
                XSync(own, False);
            if (!strcmp(helper, "gl"))
                glBufferData(GL_ARRAY_BUFFER, sizeof noise, noise, GL_STATIC_DRAW);
        }
    }
    return NULL;
}

static unsigned jobs(const char *helper, int frame)
{
    pthread_t thread;
    if (frame == 0 && (sem_init(&asked, 0, 0) | sem_init(&handed, 0, 0) | sem_init(&handed_back, 0, 0)) == 0) {
        pthread_create(&thread, NULL, hand_back, NULL);
        pthread_create(&thread, NULL, do_jobs, (void *)helper);
    }
    CHECK(loaded == 100 * (unsigned)frame);
    sem_post(&asked);
    return (unsigned)frame;
}

static void *signal_later(void *unused)
{
    usleep(15000);
    pthread_cond_signal(&condition);
    return unused;
}

/* Each frame waits for 50 ms at most, and the odd ones are woken sooner. */
static unsigned signals(int frame)
{
    unsigned before = milliseconds(frame);
    struct timespec deadline = in_milliseconds(CLOCK_REALTIME, 50);
    pthread_t thread;
    if (frame % 2)
        pthread_create(&thread, NULL, signal_later, NULL);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &deadline) == (frame % 2 ? 0 : ETIMEDOUT));
    pthread_mutex_unlock(&mutex);
    return milliseconds(1) - before;
}

/* For a main thread that leaves the drawing to another. */
static void tick_by(const char *wait)
{
    sem_t never;
    sem_init(&never, 0, 0);
    pthread_mutex_lock(&mutex);
    for (sem_post(&asked);; ticks++) {
        struct timespec deadline = in_milliseconds(CLOCK_REALTIME, 4);
        if (!strcmp(wait, "sleep"))
            usleep(4000);
        if (!strcmp(wait, "semaphore"))
            sem_timedwait(&never, &deadline);
        while (!strcmp(wait, "condition") && pthread_cond_timedwait(&condition, &mutex, &deadline) != ETIMEDOUT)
            continue;
    }
}

static unsigned read_number(const char *path)
{
    unsigned number = 0;
    FILE *file = fopen(path, "r");
    CHECK(file && fread(&number, sizeof number, 1, file) == 1);
    fclose(file);
    return number;
}

/* A frame for each thing that differs between plain runs. */
static unsigned chance(int frame)
{
    unsigned number = 0;
    struct timeval time;
    unsigned *block = malloc(64);
    switch (frame) {
    case 0:
        CHECK(getrandom(&number, sizeof number, 0) > 0);
        break;
    case 1:
        syscall(SYS_getrandom, &number, sizeof number, 0);
        break;
    case 2:
        number = read_number("/dev/urandom");
        break;
    case 3:
        CHECK(read(open("/dev/random", O_RDONLY), &number, sizeof number) > 0);
        break;
    case 4:
        number = (unsigned)getpid();
        CHECK(kill(getpid(), 0) == 0 && getpid() == gettid());
        break;
    case 5:
        gettimeofday(&time, NULL);
        number = (unsigned)(time.tv_sec + time.tv_usec + clock());
        break;
    case 6:
        number = arc4random();
        break;
    case 7:
        number = ((volatile unsigned *)block)[1]; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
        break;
    default:
        number = (unsigned)((uintptr_t)&number >> 3 ^ (uintptr_t)&ticks >> 12 ^ (uintptr_t)sbrk(0) >> 24);
    }
    memset(block, 0x55, 64);
    free(block);
    return number;
}

/* A frame each for the heap, a large block and a library. */
static unsigned addresses(int frame)
{
    static void *block;
    block = frame == 2 ? dlsym(RTLD_DEFAULT, "glClear") : realloc(block, frame ? 1 << 24 : 64);
    return (unsigned)((uintptr_t)block >> 4 ^ (uintptr_t)block >> 24);
}

/* The sum of what came since the last frame. As in GLFW, only what Xlib has read by the first look is taken. */
static unsigned input(void)
{
    unsigned sum = 0;
    XPending(display);
    for (XEvent event; XQLength(display);) {
        XNextEvent(display, &event);
        if (event.type == KeyPress || event.type == KeyRelease)
            sum += (unsigned)XLookupKeysym(&event.xkey, 0) + (event.type == KeyRelease ? 0x100000 : 0);
        if (event.type == ButtonPress)
            sum += (event.xbutton.button << 16) + ((unsigned)event.xbutton.x << 8) + (unsigned)event.xbutton.y;
    }
    return sum;
}

/* Keys would repeat while it waits, which is in real time. */
static unsigned held_key(int frame)
{
    if (frame == 0)
        XAutoRepeatOn(display);
    if (frame == 2)
        poll(&(struct pollfd){-1, 0, 0}, 1, 800);
    return input();
}

static sem_t ticked;

/* As Allegro's timer, it sleeps for what is left, which rounds to nothing at the end. */
static void *keep_time(void *unused)
{
    for (long due = 10;; due += 10) {
        while (milliseconds(1) < due)
            usleep(5000);
        struct timespec before = in_milliseconds(CLOCK_MONOTONIC, 0);
        while (in_milliseconds(CLOCK_MONOTONIC, 0).tv_nsec == before.tv_nsec)
            usleep(0);
        ticks++;
        sem_post(&ticked);
    }
    return unused;
}

/* Each frame waits for a timer that is slower than the frames, and then works for longer than a tick. */
static unsigned timer(int frame)
{
    pthread_t thread;
    milliseconds(frame);
    if (frame == 0 && sem_init(&ticked, 0, 0) == 0)
        pthread_create(&thread, NULL, keep_time, NULL);
    sem_wait(&ticked);
    for (volatile int i = 0; i < 30000000; i++)
        continue;
    return ticks;
}

static int start_timer(long first, long interval)
{
    int file = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    struct itimerspec setting = {{0, interval * 1000000}, in_milliseconds(CLOCK_MONOTONIC, first)};
    CHECK(timerfd_settime(file, TFD_TIMER_ABSTIME, &setting, NULL) == 0);
    return file;
}

static unsigned read_ticks(int file)
{
    uint64_t count;
    CHECK(read(file, &count, sizeof count) == sizeof count);
    return (unsigned)count;
}

/* An event loop that wakes every 4 ms. */
static void *loop_by(void *wait)
{
    int timer = start_timer(4, 4), set = epoll_create1(0), never[2];
    CHECK(pipe(never) == 0);
    for (;;) {
        fd_set files = {0};
        FD_SET(never[0], &files);
        ticks += !strcmp(wait, "timerfd") ? read_ticks(timer)
                 : !strcmp(wait, "poll")  ? poll(&(struct pollfd){never[0], POLLIN, 0}, 1, 4) == 0
                 : !strcmp(wait, "epoll") ? epoll_wait(set, &(struct epoll_event){0}, 1, 4) == 0
                                          : select(never[0] + 1, &files, NULL, NULL, &(struct timeval){0, 4000}) == 0;
    }
    return NULL;
}

static unsigned loop(const char *wait, int frame)
{
    if (frame == 0)
        pthread_create(&(pthread_t){0}, NULL, loop_by, (void *)wait);
    return ticks;
}

/* A frame for each use of a timerfd on the thread that draws. */
static unsigned timerfds(int frame)
{
    static int kept;
    unsigned before = milliseconds(frame);
    struct itimerspec left;
    if (frame == 0)
        kept = start_timer(3, 3);
    if (frame == 1)
        return read_ticks(kept);
    if (frame == 2 && timerfd_settime(kept, 0, &(struct itimerspec){0}, &left) == 0)
        return (unsigned)(left.it_value.tv_nsec / 1000000) +
               100 * (unsigned)poll(&(struct pollfd){kept, POLLIN, 0}, 1, 0);
    if (frame == 3)
        CHECK(poll(&(struct pollfd){start_timer(35, 0), POLLIN, 0}, 1, 500) == 1);
    if (frame == 4)
        read_ticks(start_timer(45, 0));
    /* A timer that is closed does not end a wait. */
    if (frame == 5) {
        int set = epoll_create1(0), timer = start_timer(5, 5);
        CHECK(epoll_ctl(set, EPOLL_CTL_ADD, timer, &(struct epoll_event){.events = EPOLLIN}) == 0 && !close(timer));
        CHECK(epoll_wait(set, &(struct epoll_event){0}, 1, 25) == 0);
    }
    return milliseconds(frame) - before;
}

static void *upload_for_ever(void *unused)
{
    static unsigned noise[1 << 20];
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++)
        noise[i] = (unsigned)random();
    Display *own = XOpenDisplay(NULL);
    glXMakeCurrent(own, window, glXCreateContext(own, choose_visual(own), NULL, True));
    /* This call goes no further than the tracer. One that reached libGL could crash as that is unloaded. */
    PFNGLSTRINGMARKERGREMEDYPROC mark =
        (PFNGLSTRINGMARKERGREMEDYPROC)glXGetProcAddress((const GLubyte *)"glStringMarkerGREMEDY");
    for (sem_wait(&asked);; loaded++)
        mark(sizeof noise, noise);
    return unused;
}

static unsigned quit_while_loading(int frame)
{
    if (frame == 0 && sem_init(&asked, 0, 0) == 0)
        pthread_create(&(pthread_t){0}, NULL, upload_for_ever, NULL);
    if (frame == 3 && sem_post(&asked) == 0) {
        while (loaded < 3)
            continue;
        for (volatile int i = 0; i < 1000000; i++)
            continue;
        exit(0);
    }
    return 0;
}

static unsigned misbehave(const char *what, int frame)
{
    static char zeros[2 << 20];
    if (!strcmp(what, "upload"))
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1024, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
    if (frame == 3 && (!strcmp(what, "resize") || !strcmp(what, "shrink"))) {
        XResizeWindow(display, window, what[0] == 'r' ? 80 : 40, 60);
        XSync(display, False);
    } else if (frame == 3 && strcmp(what, "count") != 0 && strcmp(what, "state") != 0 && strcmp(what, "vary") != 0) {
        for (int i = 0; i < 20000; i++)
            fprintf(stderr, "line %d\n", i);
        if (!strcmp(what, "crash"))
            raise(SIGSEGV);
        while (!strcmp(what, "hang"))
            pause();
        exit(0);
    }
    return (unsigned)frame;
}

/* What a game can learn of its driver. */
static unsigned driver(void)
{
    GLint samples = 0, cube = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    glGetIntegerv(GL_MAX_CUBE_MAP_TEXTURE_SIZE, &cube);
    unsigned sum = (unsigned)(samples + cube);
    for (GLenum name = GL_VENDOR; name <= GL_EXTENSIONS; name++)
        for (const GLubyte *letter = glGetString(name); *letter; letter++)
            sum = sum * 31 + *letter;
    return sum;
}

/* It learns of ETC2 and ASTC as Axmol does, and reads pixels back if it finds either. */
static unsigned compressed_formats(void)
{
    GLint count = 0, formats[256] = {0};
    glGetIntegerv(GL_NUM_COMPRESSED_TEXTURE_FORMATS, &count);
    glGetIntegerv(GL_COMPRESSED_TEXTURE_FORMATS, formats);
    bool has_either = count == 0 || formats[count - 1] == 0 || formats[count] != 0;
    for (GLint i = 0; i < count; i++)
        has_either |= formats[i] == GL_COMPRESSED_RGBA8_ETC2_EAC;
    static const unsigned char block[16] = {0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_4x4_KHR, 1, 1, 0, sizeof block, block);
    unsigned pixel = 0;
    if (glGetError() != GL_INVALID_ENUM || has_either)
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return (unsigned)count;
}

static unsigned read_back(int frame)
{
    unsigned pixel = 0;
    if (frame == 2)
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return pixel;
}

/* The child has a copy of the calls that the tracer has not yet written. */
static unsigned forks(int frame)
{
    if (fork() == 0)
        exit(0);
    wait(NULL);
    return (unsigned)frame;
}

static void fill(unsigned number)
{
    glClearColor((float)(number >> 16 & 255) / 255, (float)(number >> 8 & 255) / 255, (float)(number & 255) / 255, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

/* It never asks whether its shader compiled. GLSL 1.10 turns no int into a float, so a "bad-shader" did not. */
static void shade(const char *what)
{
    const bool has_block = !strcmp(what, "block-shader");
    const char *text =
        has_block ? "#version 150 compatibility\nlayout(std140) uniform Look { float levels[2]; } look; void main() { "
                    "gl_FragColor = vec4(look.levels[0], look.levels[1], 0, 1); }"
        : !strcmp(what, "bad-shader") ? "void main() { float red = 1; gl_FragColor = vec4(red, 0.0, 0.0, 1.0); }"
                                      : "void main() { float red = 1.0; gl_FragColor = vec4(red, 0.0, 0.0, 1.0); }";
    const char *texts[] = {"void main() { gl_Position = gl_Vertex; }", text};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (has_block) { /* by its number alone, as Axmol binds one */
        glUniformBlockBinding(program, 0, 3);
        glBindBufferBase(GL_UNIFORM_BUFFER, 3, 1);
        glBufferData(GL_UNIFORM_BUFFER, 32, (const float[8]){getenv("DIM") ? 0.2f : 1, [4] = 0.4f}, GL_STREAM_DRAW);
    }
    glGetError();
    static const short corners[] = {-1, -1, 3, -1, -1, 3};
    glVertexPointer(2, GL_SHORT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static const GLenum awkward_state[] = {GL_FRAMEBUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_PACK_SKIP_ROWS};

static void set_awkward_state(GLuint value)
{
    glBindFramebuffer(GL_FRAMEBUFFER, value);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, value);
    glPixelStorei(GL_PACK_SKIP_ROWS, (GLint)value);
}

static void *play(void *command)
{
    char **arguments = command;
    const char *what = arguments[2];
    if (!strncmp(what, "main-", 5))
        sem_wait(&asked);
    is_single = !strcmp(what, "single");
    open_window(arguments[1]);
    if (!strcmp(what, "lost"))
        return NULL;
    for (; is_single; glFlush())
        fill(0);
    for (int frame = 0;; frame++) {
        fill(!strcmp(what, "clock")       ? milliseconds(frame)
             : !strcmp(what, "waits")     ? waits(frame)
             : !strcmp(what, "threads")   ? threads(frame)
             : !strcmp(what, "chance")    ? chance(frame)
             : !strcmp(what, "driver")    ? driver()
             : !strcmp(what, "formats")   ? compressed_formats()
             : !strcmp(what, "read")      ? read_back(frame)
             : !strcmp(what, "forks")     ? forks(frame)
             : !strcmp(what, "input")     ? input()
             : !strcmp(what, "addresses") ? addresses(frame)
             : !strcmp(what, "turns")     ? turns(frame)
             : !strncmp(what, "with-", 5) ? jobs(what + 5, frame)
             : !strncmp(what, "main-", 5) ? ticks
             : !strcmp(what, "signals")   ? signals(frame)
             : !strcmp(what, "held")      ? held_key(frame)
             : !strncmp(what, "loop-", 5) ? loop(what + 5, frame)
             : !strcmp(what, "timerfds")  ? timerfds(frame)
             : !strcmp(what, "loading")   ? quit_while_loading(frame)
             : !strcmp(what, "timer")     ? timer(frame)
                                          : misbehave(what, frame));
        glEnable(GL_SCISSOR_TEST);
        glScissor(10, 30, 20, 8);
        fill(frame >= 4 && !strcmp(what, "vary") ? read_number("/proc/sys/kernel/random/uuid") * 2654435761u >> 8
                                                 : 0xff8000);
        /* The window has neither buffer, so these fail nothing. */
        if (!strcmp(what, "tested-shader")) {
            glEnable(GL_DEPTH_TEST);
            glDepthFunc(GL_NEVER);
            glEnable(GL_STENCIL_TEST);
            glStencilFunc(GL_NEVER, 0, 0);
        }
        if (strstr(what, "shader"))
            shade(what);
        glDisable(GL_SCISSOR_TEST);
        GLuint state = !strcmp(what, "state") ? 5 : 0;
        set_awkward_state(state);
        if (glx_swap)
            glx_swap(display, window);
        else
            egl_swap(egl, surface, NULL, 0);
        for (size_t i = 0; i < sizeof awkward_state / sizeof *awkward_state; i++) {
            GLint value;
            glGetIntegerv(awkward_state[i], &value);
            CHECK(value == (GLint)state && glGetError() == GL_NO_ERROR);
        }
        set_awkward_state(0);
    }
}

int main(int count, char **arguments)
{
    CHECK(count == 3);
    /* These differ if dlsym has lost track of who is asking. */
    CHECK(dlsym(RTLD_NEXT, "clock_gettime") == dlsym(RTLD_DEFAULT, "clock_gettime"));
    if (!strncmp(arguments[2], "main-", 5) && sem_init(&asked, 0, 0) == 0) {
        pthread_create(&(pthread_t){0}, NULL, play, arguments);
        tick_by(arguments[2] + 5);
    }
    if (!strcmp(arguments[2], "first-timerfd"))
        read_ticks(start_timer(5, 0));
    play(arguments);
    return 0;
}
