#include "cli/scene_flags.h"
#include "cocos/scene/source.h"
#include "tools/open/open.h"
#include "tools/output/terminal.h"
#include "tools/tune/server.h"

#include <signal.h>

enum { USUAL_PORT = 8642 };

static gf_status open_game(const gf_arguments *arguments, const gf_renderer_desc *renderer, gf_tune_game *game,
                           gf_error *error)
{
    if (gf_option_given(arguments, "--output") || gf_option_given(arguments, "--reference") ||
        renderer->backend != GF_BACKEND_CPU)
        return gf_fail(error, GF_ERROR_ARGUMENT, "-o, --reference and --backend are for scenes");
    *game = (gf_tune_game){.path = arguments->operands[0], .program = arguments->program};
    GF_TRY(gf_flags_source_options(arguments, &game->options, error));
    return gf_tune_game_open(game, error);
}

static gf_status serve(const gf_arguments *arguments, gf_tune_session *session, gf_tune_game *game,
                       gf_tune_server **server, gf_error *error)
{
    gf_renderer_desc renderer;
    int port = USUAL_PORT;
    GF_TRY(gf_option_int(arguments, "--port", 0, 65535, &port, error));
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    if (gf_source_opener_for(arguments->operands[0]) != gf_scene_source_open) {
        GF_TRY(open_game(arguments, &renderer, game, error));
    } else {
        GF_TRY(gf_flags_spec(arguments, arguments->operands[0], &session->request, error));
        GF_TRY(gf_tune_open(session, &renderer, error));
    }
    game = game->source ? game : NULL;
    if (gf_option_given(arguments, "--port"))
        GF_TRY(gf_tune_serve(session, game, port, server, error));
    else if (gf_tune_serve(session, game, port, server, NULL) != GF_OK)
        GF_TRY(gf_tune_serve(session, game, 0, server, error));
    printf("http://127.0.0.1:%d/%s/\n", gf_tune_port(*server), gf_tune_secret(*server));
    GF_TRY(gf_flush_stdout(error));
    gf_print_note("Open that in a browser. Ctrl-C stops the server.");
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    /* Blocked before any thread starts, so that they come to this one, and a save under way can finish. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    gf_tune_session session = {.save_folder = gf_option_text(arguments, "--output"),
                               .program = arguments->program,
                               .reference_folder = gf_option_text(arguments, "--reference")};
    gf_tune_game game = {0};
    gf_tune_server *server = NULL;
    gf_status status = serve(arguments, &session, &game, &server, error);
    if (status == GF_OK)
        sigwait(&stops, &(int){0});
    /* A second Ctrl-C does not wait. */
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    gf_tune_stop(server);
    gf_tune_close(&session);
    gf_tune_game_close(&game);
    return status;
}

static const gf_option options[] = {
    {"--port", "N", "the port to listen on; 0 is any free port (default: 8642 if that is free)", 0},
    {"--output", "DIR",
     "the case that the page saves, or a folder of cases; a taken name gets a number (default: golden/NAME)", 'o'},
    {"--reference", "DIR", "frames to lay over the picture, named by their numbers, as 0045.png", 0},
    {0},
};

const gf_command gf_command_tune = {
    .name = "tune",
    .summary = "serve a live page with a slider for each parameter",
    .usage = "SCENE [OPTIONS]",
    .description = "Prints the page's address, which only this machine can reach. The address holds a random secret, "
                   "and the server answers nothing without it. The page follows changes to the "
                   "scene's files, and never changes them. A game or a GL trace has a slider for each uniform.",
    .example = "goldframe tune Ripple3D --image mine.png",
    .options = options,
    .shared = GF_FLAGS_SCENE | GF_FLAGS_RENDERER,
    .min_operands = 1,
    .max_operands = 1,
    .reloads_plugins = true,
    .run = run,
};
