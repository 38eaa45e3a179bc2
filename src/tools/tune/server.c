#include "tools/tune/server.h"

#include "base/digits.h"
#include "base/words.h"
#include "file/json/json_read.h"
#include "tools/template/catalogue.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

enum { SECRET_BYTES = 16 };

struct gf_tune_server {
    struct MHD_Daemon *daemon;
    gf_tune_session *session; /* or */
    gf_tune_game *game;
    int port;
    char secret[2 * SECRET_BYTES + 1];
};

enum { MOST_CONNECTIONS = 32, IDLE_SECONDS = 60, TOO_LARGE = 413 };

static const unsigned char page_html[] = {
#include "tools/tune/page.html.inc"
};
static const unsigned char page_css[] = {
#include "tools/tune/page.css.inc"
};
static const unsigned char page_js[] = {
#include "tools/tune/page.js.inc"
};
static const unsigned char controls_js[] = {
#include "tools/tune/controls.js.inc"
};
static const unsigned char dragging_js[] = {
#include "tools/tune/dragging.js.inc"
};
static const unsigned char values_js[] = {
#include "tools/tune/values.js.inc"
};
static const unsigned char identity_js[] = {
#include "tools/tune/identity.js.inc"
};
static const unsigned char tuner_js[] = {
#include "tools/tune/tuner.js.inc"
};
static const unsigned char tuning_js[] = {
#include "tools/tune/tuning.js.inc"
};
static const unsigned char views_js[] = {
#include "tools/tune/views.js.inc"
};
static const unsigned char game_js[] = {
#include "tools/tune/game.js.inc"
};

typedef struct exchange {
    gf_tune_session *session;
    gf_tune_game *game;
    struct MHD_Connection *connection;
    const struct route *route;
    gf_arena arena;
    gf_buffer body, answer;
    bool too_large;
} exchange;

/* Nothing is served but what stands in the table below: a URL never becomes a path. */
typedef struct route {
    const char *method, *url, *type;
    const unsigned char *file;
    size_t size; /* of the file; or the most that a request may send */
    gf_status (*answer)(exchange *request, gf_error *error);
} route;

static gf_status answer_catalogue(exchange *request, gf_error *error)
{
    (void)error;
    gf_catalogue_write(&request->answer);
    return GF_OK;
}

static gf_status answer_revision(exchange *request, gf_error *error)
{
    (void)error;
    gf_tune_watch(request->session);
    gf_buffer_printf(&request->answer, "%d", request->session->revision);
    return GF_OK;
}

static gf_status read_json(exchange *request, gf_json **out, gf_error *error)
{
    GF_TRY(gf_json_parse(&request->arena, gf_buffer_text(&request->body), request->body.size, out, error));
    return gf_json_expect(*out, "request", GF_JSON_OBJECT, error);
}

static gf_status answer_view(exchange *request, gf_error *error)
{
    gf_json *json;
    GF_TRY(read_json(request, &json, error));
    return request->game ? gf_tune_game_view(request->game, &request->arena, json, &request->answer, error)
                         : gf_tune_view(request->session, &request->arena, json, &request->answer, error);
}

static gf_status answer_save(exchange *request, gf_error *error)
{
    gf_json *json;
    GF_TRY(read_json(request, &json, error));
    return gf_tune_save(request->session, &request->arena, json, &request->answer, error);
}

static gf_status answer_picture(exchange *request, gf_error *error)
{
    const char *text = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "index");
    int index = 0;
    if (text && (!gf_scan_count(&text, &index) || *text))
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"index\" must be the number of one of the scene's pictures");
    GF_TRY(gf_tune_drop(request->session, (size_t)index, &request->body, error));
    return answer_revision(request, error);
}

static const route routes[] = {
    {"GET", "/", "text/html; charset=utf-8", page_html, sizeof page_html, NULL},
    {"GET", "/page.css", "text/css", page_css, sizeof page_css, NULL},
    {"GET", "/page.js", "text/javascript", page_js, sizeof page_js, NULL},
    {"GET", "/controls.js", "text/javascript", controls_js, sizeof controls_js, NULL},
    {"GET", "/dragging.js", "text/javascript", dragging_js, sizeof dragging_js, NULL},
    {"GET", "/values.js", "text/javascript", values_js, sizeof values_js, NULL},
    {"GET", "/identity.js", "text/javascript", identity_js, sizeof identity_js, NULL},
    {"GET", "/tuner.js", "text/javascript", tuner_js, sizeof tuner_js, NULL},
    {"GET", "/tuning.js", "text/javascript", tuning_js, sizeof tuning_js, NULL},
    {"GET", "/views.js", "text/javascript", views_js, sizeof views_js, NULL},
    {"GET", "/catalogue", "application/json", NULL, 0, answer_catalogue},
    {"GET", "/revision", "application/json", NULL, 0, answer_revision},
    {"POST", "/view", "application/octet-stream", NULL, GF_TUNE_MOST_REQUEST_BYTES, answer_view},
    {"POST", "/save", "application/json", NULL, GF_TUNE_MOST_REQUEST_BYTES, answer_save},
    {"POST", "/picture", "application/json", NULL, GF_TUNE_MOST_PICTURE_BYTES, answer_picture},
};

static const route game_routes[] = {
    {"GET", "/", "text/html; charset=utf-8", page_html, sizeof page_html, NULL},
    {"GET", "/page.css", "text/css", page_css, sizeof page_css, NULL},
    {"GET", "/page.js", "text/javascript", game_js, sizeof game_js, NULL},
    {"POST", "/view", "application/octet-stream", NULL, GF_TUNE_MOST_REQUEST_BYTES, answer_view},
};

static enum MHD_Result send_response(struct MHD_Connection *connection, unsigned code, const char *type,
                                     struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
    MHD_add_response_header(response, "Content-Security-Policy",
                            "default-src 'self'; img-src data:; frame-ancestors 'none'");
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *message)
{
    return send_response(connection, code, "text/plain; charset=utf-8",
                         MHD_create_response_from_buffer(strlen(message), (void *)message, MHD_RESPMEM_MUST_COPY));
}

static enum MHD_Result refuse_size(struct MHD_Connection *connection)
{
    return refuse(connection, TOO_LARGE, "too large: a picture may have 32 MB, and any other request 1 MB");
}

/* Any port will do, so that the page works through an SSH tunnel. */
static bool names_this_machine(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < GF_COUNT(names); i++) {
        if (!gf_starts_with_word(host, names[i]))
            continue;
        const char *rest = host + strlen(names[i]);
        int port;
        return !*rest || (*rest++ == ':' && gf_scan_count(&rest, &port) && !*rest);
    }
    return false;
}

/* Host stops a site whose name has been pointed at 127.0.0.1; Origin stops any other page in the user's browser. */
static bool is_from_our_page(struct MHD_Connection *connection)
{
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    return names_this_machine(host) &&
           (!origin || (gf_starts_with_word(origin, "http://") && gf_same_word(origin + strlen("http://"), host)));
}

/* What follows "/SECRET", or NULL. The time that it takes does not tell how much of a guess was right. */
static const char *after_secret(const gf_tune_server *server, const char *url)
{
    size_t length = strlen(server->secret);
    if (strlen(url) <= length)
        return NULL;
    int wrong = url[0] ^ '/';
    for (size_t i = 0; i < length; i++)
        wrong |= url[1 + i] ^ server->secret[i];
    return wrong ? NULL : url + 1 + length;
}

static size_t most_bytes(const route *way)
{
    return way->file ? 0 : way->size;
}

static enum MHD_Result begin(const gf_tune_server *server, struct MHD_Connection *connection, const char *url,
                             const char *method, void **state)
{
    if (!is_from_our_page(connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "only goldframe's own page, on this machine, is served");
    url = after_secret(server, url);
    if (!url || *url != '/')
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "open the whole address that goldframe tune printed; it is new at each start");
    const route *way = server->game ? game_routes : routes;
    const route *end = way + (server->game ? GF_COUNT(game_routes) : GF_COUNT(routes));
    while (way < end && strcmp(way->url, url) != 0)
        way++;
    if (way == end)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    if (strcmp(way->method, strcmp(method, "HEAD") == 0 ? "GET" : method) != 0)
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "this page takes another method");
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    int size = 0;
    if (length && (!gf_scan_count(&length, &size) || (size_t)size > most_bytes(way)))
        return refuse_size(connection);

    exchange *request = gf_alloc(1, sizeof *request);
    if (request)
        *request = (exchange){.session = server->session, .game = server->game, .connection = connection, .route = way};
    *state = request;
    return request ? MHD_YES : MHD_NO;
}

static enum MHD_Result finish(exchange *request)
{
    const route *way = request->route;
    if (request->too_large)
        return refuse_size(request->connection);
    if (way->file)
        return send_response(request->connection, MHD_HTTP_OK, way->type,
                             MHD_create_response_from_buffer(way->size, (void *)way->file, MHD_RESPMEM_PERSISTENT));
    gf_error error;
    if (gf_buffer_status(&request->body, &error) != GF_OK || way->answer(request, &error) != GF_OK ||
        gf_buffer_status(&request->answer, &error) != GF_OK)
        return refuse(request->connection, MHD_HTTP_BAD_REQUEST, error.message);
    /* The answer lives until `forget`, which comes after it has been sent. */
    return send_response(
        request->connection, MHD_HTTP_OK, way->type,
        MHD_create_response_from_buffer(request->answer.size, request->answer.data, MHD_RESPMEM_PERSISTENT));
}

/* Called first with the headers, then with each piece of the body, and last with none. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *url, const char *method,
                              const char *version, const char *data, size_t *size, void **state)
{
    (void)version;
    exchange *request = *state;
    if (!request)
        return begin(server, connection, url, method, state);
    if (!*size)
        return finish(request);
    /* A body in chunks does not tell its size first. */
    request->too_large |= request->body.size + *size > most_bytes(request->route);
    if (!request->too_large)
        gf_buffer_add(&request->body, data, *size);
    *size = 0;
    return MHD_YES;
}

static void forget(void *unused, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode why)
{
    (void)unused;
    (void)connection;
    (void)why;
    exchange *request = *state;
    if (!request)
        return;
    gf_arena_free(&request->arena);
    gf_buffer_free(&request->body);
    gf_buffer_free(&request->answer);
    gf_free(request);
}

/* The socket is ours to make, so that a failure can be explained. */
static gf_status listen_on_loopback(int *port, int *out, gf_error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        gf_error_set(error, GF_ERROR_IO, "cannot listen on 127.0.0.1:%d: %s", *port, strerror(errno));
        if (listener >= 0)
            close(listener);
        return GF_ERROR_IO;
    }
    *port = ntohs(address.sin_port);
    *out = listener;
    return GF_OK;
}

gf_status gf_tune_serve(gf_tune_session *session, gf_tune_game *game, int port, gf_tune_server **out, gf_error *error)
{
    int listener;
    *out = NULL;
    uint8_t random[SECRET_BYTES];
    if (getentropy(random, sizeof random) != 0)
        return gf_fail(error, GF_ERROR_IO, "cannot make a secret for the page's address: %s", strerror(errno));
    GF_TRY(listen_on_loopback(&port, &listener, error));
    gf_tune_server *server = gf_alloc(1, sizeof *server);
    if (!server) {
        close(listener);
        return gf_fail_memory(error);
    }
    server->session = session;
    server->game = game;
    server->port = port;
    for (size_t i = 0; i < sizeof random; i++)
        (void)snprintf(server->secret + 2 * i, 3, "%02x", random[i]);
    server->daemon = MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC, 0, NULL, NULL,
                                      handle, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED,
                                      forget, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                      MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon) {
        gf_free(server);
        return gf_fail(error, GF_ERROR_IO, "cannot start the server");
    }
    *out = server;
    return GF_OK;
}

int gf_tune_port(const gf_tune_server *server)
{
    return server->port;
}

const char *gf_tune_secret(const gf_tune_server *server)
{
    return server->secret;
}

void gf_tune_stop(gf_tune_server *server)
{
    if (server)
        MHD_stop_daemon(server->daemon);
    gf_free(server);
}
