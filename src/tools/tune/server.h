/* Serves the tuning page on 127.0.0.1, from one thread of its own. */
#ifndef GF_TOOLS_TUNE_SERVER_H
#define GF_TOOLS_TUNE_SERVER_H

#include "tools/tune/game.h"
#include "tools/tune/session.h"

enum { GF_TUNE_MOST_PICTURE_BYTES = 32 * 1024 * 1024, GF_TUNE_MOST_REQUEST_BYTES = 1024 * 1024 };

typedef struct gf_tune_server gf_tune_server;

/* Serves the game, or if that is NULL the session. It is open, and is the server's to use until it stops. Port 0 is any
 * that is free. */
gf_status gf_tune_serve(gf_tune_session *session, gf_tune_game *game, int port, gf_tune_server **out, gf_error *error);
int gf_tune_port(const gf_tune_server *server);

/* Random, and new for each server. The page is at /SECRET/, and whatever is asked outside that is refused. */
const char *gf_tune_secret(const gf_tune_server *server);

void gf_tune_stop(gf_tune_server *server);

#endif
