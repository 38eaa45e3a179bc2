/* What a game sees of its clocks, its random numbers, its threads and its input. */
#include "support/commands.h"

enum { WIDTH = 63, HEIGHT = 48, FRAME_BYTES = WIDTH * HEIGHT * 4, MOST_FRAMES = 12 };

typedef struct shown {
    unsigned numbers[MOST_FRAMES];
} shown;

static unsigned color_at(const uint8_t *frame, int x, int y)
{
    const uint8_t *pixel = frame + 4 * (y * WIDTH + x);
    assert_int_equal(pixel[3], 255);
    return (unsigned)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

/* `before` goes before the command that runs the probe, and `keys` into its game.json. */
static shown play_with(const char *before, const char *way, const char *what, int length, const char *keys)
{
    const char *folder = test_folder();
    test_write_text(folder, "game.json",
                    test_format("{\"command\": [\"%s/tests/game/record/probe\", \"%s\", \"%s\"], \"length\": %d, "
                                "\"pixels\": \"driver\", %s}",
                                getenv("GOLDFRAME_BUILD"), way, what, length, keys));
    assert_exit(test_run("%s goldframe render %s -o - >%s/frames", before, folder, folder), 0);
    size_t size;
    const uint8_t *frame = (const uint8_t *)test_read(test_format("%s/frames", folder), &size);
    assert_int_equal(size, (size_t)length * FRAME_BYTES);
    shown all = {0};
    for (int i = 0; i < length; i++, frame += FRAME_BYTES) {
        all.numbers[i] = color_at(frame, 0, 0);
        assert_int_equal(color_at(frame, WIDTH - 1, HEIGHT - 1), all.numbers[i]);
        assert_int_equal(color_at(frame, 10, 10), 0xff8000);
    }
    return all;
}

static void assert_shown(shown got, shown wanted)
{
    for (int i = 0; i < MOST_FRAMES; i++)
        if (got.numbers[i] != wanted.numbers[i])
            fail_msg("frame %d shows %u, not %u", i, got.numbers[i], wanted.numbers[i]);
}

#define assert_plays(way, what, keys, ...)                                                                             \
    assert_shown(play_with("", way, what, (int)GF_COUNT(((unsigned[]){__VA_ARGS__})), keys), (shown){{__VA_ARGS__}})

static void the_swap_is_found_however_it_is_looked_up(void **state)
{
    static const char *const ways[] = {"symbol", "dlsym", "proc", "egl", "egl-dlsym", "egl-damage", "hidden"};
    for (size_t i = 0; i < GF_COUNT(ways); i++)
        assert_plays(ways[i], "clock", "", 0, 16, 33, 50);
}

static void frames_last_as_fps_says_and_may_be_skipped(void **state)
{
    assert_plays("symbol", "clock", "\"fps\": 10, \"skip\": 2", 200, 300, 400);
}

static void reading_a_frame_leaves_the_state_of_gl_alone(void **state)
{
    assert_plays("symbol", "state", "", 0, 1, 2);
    assert_plays("egl", "state", "", 0, 1, 2);
    assert_plays("symbol", "state", "\"env\": {\"MESA_GL_VERSION_OVERRIDE\": \"2.1\"}", 0, 1, 2);
}

static void every_wait_lasts_just_as_long_as_was_asked(void **state)
{
    assert_plays("symbol", "waits", "\"fps\": 100", 0, 1000000, 30, 30, 30, 30, 30, 30);
}

/* A timer of 4 ms ticks five times a frame. What is asked of the loader in frame 2 is there in frame 3. */
static void threads_keep_step_with_the_frames(void **state)
{
    assert_plays("symbol", "threads", "\"fps\": 50", 0, 5, 10, 1015, 1020);
}

/* The probe quits if a job is not done by the next frame. */
static void a_loader_that_waits_for_another_is_not_taken_for_idle(void **state)
{
    static const struct {
        const char *helper;
        int length;
    } runs[] = {{"thread", 300}, {"server", 20}, {"gl", 5}};
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(runs); i++)
        assert_exit(
            test_do("goldframe record case --length %d -- $GOLDFRAME_BUILD/tests/game/record/probe symbol with-%s",
                    runs[i].length, runs[i].helper),
            0);
}

static void the_main_thread_keeps_step_once_another_draws(void **state)
{
    static const char *const waits[] = {"main-sleep", "main-semaphore", "main-condition"};
    for (size_t i = 0; i < GF_COUNT(waits); i++)
        assert_plays("symbol", waits[i], "\"fps\": 50", 0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55);
}

/* The signal comes after 15 ms, and the clock moves in steps of 10. */
static void a_signal_ends_a_timed_wait(void **state)
{
    assert_plays("symbol", "signals", "", 50, 20, 50, 20);
}

/* After a leading 1, each bit is a tick: 0 for the timer of 3 ms, and 1 for that of 7 ms. Both are due at 21 ms. */
static void timers_take_turns_in_the_clocks_order(void **state)
{
    assert_plays("symbol", "turns", "\"fps\": 50", 0, 0x124, 0x524);
}

static void a_game_that_waits_for_a_timer_gets_one_tick_a_frame(void **state)
{
    assert_plays("symbol", "timer", "\"fps\": 1000", 1, 2, 3, 4, 5, 6);
}

static void an_event_loop_on_another_thread_keeps_step(void **state)
{
    static const char *const waits[] = {"loop-timerfd", "loop-poll", "loop-epoll", "loop-select"};
    for (size_t i = 0; i < GF_COUNT(waits); i++)
        assert_plays("symbol", waits[i], "\"fps\": 50", 0, 5, 10, 15, 20, 25);
}

/* A timer of 3 ms has ticked 6 times after 20 ms, and after 40 ms has 2 to go. */
static void a_timerfd_ticks_by_the_games_clock(void **state)
{
    assert_plays("symbol", "timerfds", "\"fps\": 50", 0, 6, 2, 35, 45, 25);
}

static void a_timerfd_may_be_the_first_thing_that_a_program_waits_for(void **state)
{
    assert_plays("symbol", "first-timerfd", "\"timeout\": 20", 0, 1);
}

static void chance_is_the_same_in_every_run(void **state)
{
    /* Addresses stay random where the system does not let that be turned off. */
    int length = test_run("setarch -R true").status == 0 ? 9 : 8;
    shown first = play_with("", "symbol", "chance", length, "");
    assert_shown(play_with("ONE_MORE_VARIABLE=of-some-length", "symbol", "chance", length, ""), first);
    for (int i = 0; i < 7; i++)
        assert_true(first.numbers[i] != 0 && first.numbers[i] != first.numbers[i + 1]);
    assert_int_equal(first.numbers[7], 0);
}

static void input_arrives_at_its_frame(void **state)
{
    const char *keys = "\"skip\": 1, \"input\": [{\"frame\": 4, \"release\": \"right\"}, {\"frame\": 2, \"press\": "
                       "\"Right\"}, {\"frame\": 0, \"press\": \"A\"}, {\"frame\": 5, \"move\": [7, 9], \"press\": "
                       "\"MouseRight\"}]";
    assert_plays("symbol", "input", keys, 'a', 0, 0xff53, 0, 0x10ff53, 0x030709, 0);
    assert_plays("egl", "input", keys, 'a', 0, 0xff53, 0, 0x10ff53, 0x030709, 0);
}

static void input_arrives_at_the_first_frame_too(void **state)
{
    static const char *const ways[] = {"symbol", "egl", "hidden"};
    for (size_t i = 0; i < GF_COUNT(ways); i++)
        assert_plays(ways[i], "input",
                     "\"input\": [{\"frame\": 0, \"press\": \"a\"}, {\"frame\": 1, \"press\": \"b\"}]", 'a', 'b', 0);
}

static void a_held_key_does_not_repeat_though_the_game_asks(void **state)
{
    assert_plays("symbol", "held", "\"input\": [{\"frame\": 1, \"press\": \"a\"}]", 0, 'a', 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_swap_is_found_however_it_is_looked_up),
        cmocka_unit_test(frames_last_as_fps_says_and_may_be_skipped),
        cmocka_unit_test(reading_a_frame_leaves_the_state_of_gl_alone),
        cmocka_unit_test(every_wait_lasts_just_as_long_as_was_asked),
        cmocka_unit_test(threads_keep_step_with_the_frames),
        cmocka_unit_test(a_loader_that_waits_for_another_is_not_taken_for_idle),
        cmocka_unit_test(the_main_thread_keeps_step_once_another_draws),
        cmocka_unit_test(a_signal_ends_a_timed_wait),
        cmocka_unit_test(timers_take_turns_in_the_clocks_order),
        cmocka_unit_test(a_game_that_waits_for_a_timer_gets_one_tick_a_frame),
        cmocka_unit_test(an_event_loop_on_another_thread_keeps_step),
        cmocka_unit_test(a_timerfd_ticks_by_the_games_clock),
        cmocka_unit_test(a_timerfd_may_be_the_first_thing_that_a_program_waits_for),
        cmocka_unit_test(chance_is_the_same_in_every_run),
        cmocka_unit_test(input_arrives_at_its_frame),
        cmocka_unit_test(input_arrives_at_the_first_frame_too),
        cmocka_unit_test(a_held_key_does_not_repeat_though_the_game_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
