/* SPDX-License-Identifier: MIT */

/* A gateway. It prints each event as a line of JSON, and takes commands from its console. */

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "json.h"
#include "pqkem/channel_gateway.h"
#include "pqkem/platform.h"

#ifndef CONFIG_KEM_GATEWAY_SESSIONS
#  define CONFIG_KEM_GATEWAY_SESSIONS 32
#endif

#ifndef CONFIG_KEM_GATEWAY_HANDSHAKES
/* Two with RLizard's plain public key do not fit the 32 KB of an RFR2. */
#  define CONFIG_KEM_GATEWAY_HANDSHAKES (PQKEM_PUBLIC_KEY_MAX < 4096 ? 2 : 1)
#endif

/* "send", an id with separators, a full record, two spaces, and a little to spare */
#define LINE_SIZE 128

static pqkem_identity_t _identity;
static bool _scheme_refused; /* why _admit() last said no */
static pqkem_gateway_t _gateway;
static pqkem_peer_t _peers[CONFIG_KEM_GATEWAY_SESSIONS];
static pqkem_exchange_t _exchanges[CONFIG_KEM_GATEWAY_HANDSHAKES];

static const char *_reason(int error)
{
    switch (error) {
    case -EBADMSG:
        return "wrong key or bad message";
    case -EACCES:
        return _scheme_refused ? "scheme not allowed" : "revoked key";
    case -ENOTSUP:
        return "unsupported scheme or version";
    case -ENOSPC:
        return "session table full";
    case -EBUSY:
        return "busy";
    case -ETIMEDOUT:
        return "timed out";
    case -ENOTCONN:
        return "not connected";
    case -EMSGSIZE:
        return "text longer than 89 bytes";
    case -EOVERFLOW:
        return "session used up";
    default:
        return "no randomness";
    }
}

static void _error(const uint8_t *node, const char *reason)
{
    json_begin("error", node);
    json_word("reason", reason);
    json_end();
}

static void _on_event(void *context, const pqkem_event_t *event)
{
    static const char *const names[] = {
        [PQKEM_EVENT_CONNECTING] = "connecting",
        [PQKEM_EVENT_CONNECTED] = "connected",
        [PQKEM_EVENT_DISCONNECTED] = "disconnected",
        [PQKEM_EVENT_FAILED] = "failed",
        [PQKEM_EVENT_DATA] = "data",
        [PQKEM_EVENT_DELIVERED] = "delivered",
        [PQKEM_EVENT_UNKNOWN] = "unknown",
    };

    (void)context;
    json_begin(names[event->type], event->peer);
    if (event->type == PQKEM_EVENT_CONNECTED) {
        json_word("kem", pqkem_name(event->scheme));
    }
    else if (event->type == PQKEM_EVENT_FAILED) {
        json_word("reason", _reason(event->error));
    }
    else if (event->type == PQKEM_EVENT_DATA) {
        json_data(event->data, event->len);
    }
    json_end();
}

static bool _admit(void *context, const uint8_t *node, uint32_t generation, pqkem_scheme_t scheme)
{
    (void)context;
    _scheme_refused = !pqkem_store_allows(scheme);
    return !_scheme_refused && generation >= pqkem_store_floor(&_identity, node);
}

/* Reads 16 hex digits, with any of ":-." between them. Returns what follows, or NULL. */
static const char *_parse_id(uint8_t id[PQKEM_ID_BYTES], const char *text)
{
    unsigned digits = 0;

    for (; *text && *text != ' '; text++) {
        int c = tolower((unsigned char)*text);
        if (isxdigit(c) && digits < 2 * PQKEM_ID_BYTES) {
            id[digits / 2] = id[digits / 2] << 4 | (isdigit(c) ? c - '0' : c - 'a' + 10);
            digits++;
        }
        else if (!strchr(":-.", c)) {
            return NULL;
        }
    }
    return digits == 2 * PQKEM_ID_BYTES ? text : NULL;
}

static void _send(const char *arguments)
{
    uint8_t node[PQKEM_ID_BYTES] = { 0 };
    const char *text = _parse_id(node, arguments + strspn(arguments, " "));

    if (!text || !*text++) {
        _error(NULL, "send takes an EUI-64 and a text");
        return;
    }
    int res = pqkem_gateway_send(&_gateway, node, text, strlen(text), true);
    if (res < 0) {
        _error(node, _reason(res));
    }
}

static void _status(const char *event)
{
    json_begin(event, NULL);
    json_id("gateway", _identity.id);
    json_number("channel", _identity.channel);
    json_number("sessions", pqkem_gateway_sessions(&_gateway));
    json_number("capacity", CONFIG_KEM_GATEWAY_SESSIONS);
    json_end();
}

/* One line at a time, so that its record is on its way before the next is looked at. */
static void _serve_console(void)
{
    static char text[LINE_SIZE];
    static pqkem_line_t line = { text, sizeof(text), 0 };
    int res = pqkem_console_line(&line);

    if (res < 0) {
        _error(NULL, "line longer than 127 bytes");
    }
    else if (res && !strncasecmp(text, "send ", 5)) {
        _send(text + 5);
    }
    else if (res && !strcasecmp(text, "status")) {
        _status("status");
    }
    else if (res) {
        _error(NULL, "the commands are `send NODE TEXT` and `status`");
    }
}

static void _start(void)
{
    const pqkem_gateway_config_t config = {
        .id = _identity.id,
        .network_key = _identity.key,
        .peers = _peers,
        .peer_count = CONFIG_KEM_GATEWAY_SESSIONS,
        .exchanges = _exchanges,
        .exchange_count = CONFIG_KEM_GATEWAY_HANDSHAKES,
        .admit = _admit,
        .callback = _on_event,
    };
    uint32_t boot;
    int res = pqkem_platform_start(&_identity, &boot, PQKEM_ROLE_GATEWAY);

    res = res ? res : pqkem_gateway_init(&_gateway, &config, pqkem_board_now());
    if (res < 0) {
        json_begin("error", NULL);
        printf(",\"reason\":\"");
        pqkem_platform_explain(res);
        printf("\"");
        json_end();
        pqkem_board_halt();
    }
    _status("ready");
}

int main(void)
{
    PQKEM_REQUIRE_MAIN_STACK(PQKEM_CHANNEL_STACK_BYTES + 400);
    static pqkem_frame_t frame;
    uint8_t node[PQKEM_ID_BYTES];

    _start();
    for (;;) {
        size_t len = pqkem_link_receive(&frame, node);
        if (len) {
            pqkem_gateway_input(&_gateway, pqkem_board_now(), node, frame.packet, len);
        }
        _serve_console();
        while ((len = pqkem_gateway_output(&_gateway, pqkem_board_now(), node, frame.packet))) {
            pqkem_link_send(&frame, len, node);
        }
        pqkem_board_wait(pqkem_gateway_wait(&_gateway, pqkem_board_now()));
    }
}
