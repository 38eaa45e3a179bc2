#include "game/record/keys.h"

#include "base/words.h"

#include <X11/X.h>
#include <X11/keysym.h>

typedef struct named_key {
    const char *name;
    int code;
} named_key;

/* clang-format off */
#define KEY(name) {#name, XK_##name}
static const named_key keys[] = {
    KEY(Left), KEY(Right), KEY(Up), KEY(Down), KEY(space), KEY(Return), KEY(Escape), KEY(Tab), KEY(BackSpace),
    KEY(Delete), KEY(Insert), KEY(Home), KEY(End), KEY(Page_Up), KEY(Page_Down), KEY(Pause), KEY(Print), KEY(Menu),
    KEY(Shift_L), KEY(Shift_R), KEY(Control_L), KEY(Control_R), KEY(Alt_L), KEY(Alt_R), KEY(Super_L), KEY(Super_R),
    KEY(Caps_Lock), KEY(Num_Lock), KEY(Scroll_Lock),
    KEY(F1), KEY(F2), KEY(F3), KEY(F4), KEY(F5), KEY(F6), KEY(F7), KEY(F8), KEY(F9), KEY(F10), KEY(F11), KEY(F12),
    KEY(KP_0), KEY(KP_1), KEY(KP_2), KEY(KP_3), KEY(KP_4), KEY(KP_5), KEY(KP_6), KEY(KP_7), KEY(KP_8), KEY(KP_9),
    KEY(KP_Enter), KEY(KP_Add), KEY(KP_Subtract), KEY(KP_Multiply), KEY(KP_Divide), KEY(KP_Decimal),
    KEY(grave), KEY(minus), KEY(equal), KEY(bracketleft), KEY(bracketright), KEY(backslash), KEY(semicolon),
    KEY(apostrophe), KEY(comma), KEY(period), KEY(slash),
    /* As engines name them. */
    {"Enter", XK_Return}, {"Esc", XK_Escape}, {"PageUp", XK_Page_Up}, {"PageDown", XK_Page_Down},
    {"Shift", XK_Shift_L}, {"Ctrl", XK_Control_L}, {"Control", XK_Control_L}, {"Alt", XK_Alt_L},
    {"LShift", XK_Shift_L}, {"RShift", XK_Shift_R}, {"LCtrl", XK_Control_L}, {"RCtrl", XK_Control_R},
    {"LAlt", XK_Alt_L}, {"RAlt", XK_Alt_R},
};
static const named_key buttons[] = {
    {"MouseLeft", Button1}, {"MouseMiddle", Button2}, {"MouseRight", Button3},
    {"WheelUp", Button4}, {"WheelDown", Button5},
};
/* clang-format on */

static bool find_in(const named_key *table, size_t count, gf_nearest *nearest, int32_t *code)
{
    for (size_t i = 0; i < count; i++) {
        if (gf_same_word(nearest->typed, table[i].name)) {
            *code = table[i].code;
            return true;
        }
        gf_nearest_offer(nearest, table[i].name);
    }
    return false;
}

gf_status gf_input_find_key(const char *name, gf_input *event, gf_error *error)
{
    event->kind = GF_INPUT_KEY;
    if (name[0] && !name[1]) {
        /* The keysyms of ASCII are its codes. */
        event->code = name[0] >= 'A' && name[0] <= 'Z' ? name[0] - 'A' + 'a' : (unsigned char)name[0];
        if (strchr("abcdefghijklmnopqrstuvwxyz0123456789 `-=[]\\;',./", event->code))
            return GF_OK;
        return gf_fail(error, GF_ERROR_FORMAT,
                       "\"%s\" has no key of its own; press \"Shift\" and the key that it is on", name);
    }
    gf_nearest nearest = {.typed = name};
    if (find_in(keys, GF_COUNT(keys), &nearest, &event->code))
        return GF_OK;
    event->kind = GF_INPUT_BUTTON;
    if (find_in(buttons, GF_COUNT(buttons), &nearest, &event->code))
        return GF_OK;
    if (gf_nearest_is_close(&nearest))
        return gf_fail(error, GF_ERROR_FORMAT, "no key is named \"%s\"; did you mean \"%s\"?", name, nearest.word);
    return gf_fail(error, GF_ERROR_FORMAT,
                   "no key is named \"%s\"; names are like \"a\", \"Right\", \"space\", \"Return\" and \"MouseLeft\"",
                   name);
}
