/* Saying what a person probably did, when their JSON does not parse. */
#ifndef GF_FILE_JSON_JSON_DIAGNOSE_H
#define GF_FILE_JSON_JSON_DIAGNOSE_H

#include "file/json/json.h"

/* The cause for a character that cannot stand at `at`, where `expected` should: the likely mistake, if one fits. */
void gf_json_diagnose(const char *text, const char *at, const char *expected, gf_error *error);

#endif
