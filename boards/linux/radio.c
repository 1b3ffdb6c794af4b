/* SPDX-License-Identifier: MIT */

/*
 * A radio made of ZEP over UDP. Like a switch, it remembers where each long address was last heard
 * from, so that one gateway serves any number of processes and simulators.
 */

#include <err.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "linux.h"
#include "pqkem/board.h"
#include "zep.h"

/* Places in a frame with long addresses and one PAN id */
#define AT_DESTINATION 5
#define AT_SOURCE      13
#define HEADER_BYTES   21
#define ACK_REQUEST    0x20
#define TYPE_ACK       2

#define ROUTE_BITS 16
#define ROUTE_WAYS 8

#define BYTE_US 32
#define GAP_US  2500 /* preamble, an average backoff, acknowledgement and spacing */

#define RECEIVE_BUFFER_BYTES (4 << 20)

typedef union {
    struct sockaddr any;
    struct sockaddr_in6 largest;
} address_t;

typedef struct {
    uint64_t device;
    uint64_t last_heard; /* 0 for a free entry */
    address_t address;
} route_t;

static int _socket;
static socklen_t _address_len;
static bool _paced;
static bool _has_peer;
static address_t _peer;
static uint8_t _channel;
static uint8_t _own[8];
static route_t _routes[(1 << ROUTE_BITS) + ROUTE_WAYS];
static uint64_t _frames_heard;

static address_t _resolve(const char *text, int family)
{
    const struct addrinfo hints = {
        .ai_flags = AI_NUMERICSERV,
        .ai_family = family,
        .ai_socktype = SOCK_DGRAM,
    };
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    struct addrinfo *found;
    address_t address = { 0 };

    if (!colon || strtoul(colon + 1, &end, 10) > UINT16_MAX || *end || end == colon + 1) {
        errx(EXIT_FAILURE, "'%s' is not HOST:PORT", text);
    }
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    char *host = strndup(text + bracketed, colon - text - 2 * bracketed);
    int res = getaddrinfo(host, colon + 1, &hints, &found);
    if (res) {
        errx(EXIT_FAILURE, "%s: %s", text, gai_strerror(res));
    }
    memcpy(&address, found->ai_addr, found->ai_addrlen);
    _address_len = found->ai_addrlen;
    freeaddrinfo(found);
    free(host);
    return address;
}

void radio_open(const char *listen, const char *peer, bool paced)
{
    const int buffer_bytes = RECEIVE_BUFFER_BYTES;
    address_t own = listen ? _resolve(listen, AF_UNSPEC) : (address_t){ 0 };

    _paced = paced;
    _has_peer = peer;
    _peer = peer ? _resolve(peer, own.any.sa_family) : own;
    _socket = socket(_peer.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    /* With no address of its own, it is connected, and so hears its peer alone. */
    if (_socket < 0 || (listen ? bind(_socket, &own.any, _address_len)
                               : connect(_socket, &_peer.any, _address_len))) {
        err(EXIT_FAILURE, "%s", listen ? listen : peer);
    }
    setsockopt(_socket, SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof(buffer_bytes));
}

int radio_socket(void)
{
    return _socket;
}

int pqkem_radio_init(uint8_t channel, uint16_t pan, const uint8_t address[8])
{
    (void)pan; /* the link checks it */
    _channel = channel;
    for (unsigned i = 0; i < sizeof(_own); i++) {
        _own[i] = address[7 - i];
    }
    return 0;
}

/* A device's entry; if it has none, NULL, or with `claim` the stalest one in its place. */
static route_t *_route(const uint8_t field[8], bool claim)
{
    uint64_t device;

    memcpy(&device, field, sizeof(device));
    route_t *ways = &_routes[device * 0x9e3779b97f4a7c15u >> (64 - ROUTE_BITS)];
    route_t *stalest = ways;
    for (route_t *route = ways; route < ways + ROUTE_WAYS; route++) {
        if (route->last_heard && route->device == device) {
            return route;
        }
        stalest = route->last_heard < stalest->last_heard ? route : stalest;
    }
    if (!claim) {
        return NULL;
    }
    stalest->device = device;
    return stalest;
}

static void _send_to(const address_t *address, const uint8_t *frame, size_t len)
{
    uint8_t datagram[ZEP_DATAGRAM_MAX];

    /* a datagram that cannot be sent is a frame that was lost */
    sendto(_socket, datagram, zep_wrap(datagram, _channel, frame, len), 0, &address->any,
           _address_len);
}

/* RIOT's socket_zep drops what arrives while it is busy, as a radio would: hence the pacing. */
void pqkem_radio_send(const uint8_t *frame, size_t len)
{
    const route_t *route = _route(&frame[AT_DESTINATION], false);

    if (_paced) {
        usleep(GAP_US + len * BYTE_US);
    }
    if (route || _has_peer) {
        _send_to(route ? &route->address : &_peer, frame, len);
    }
}

size_t pqkem_radio_receive(uint8_t frame[PQKEM_FRAME_MAX])
{
    uint8_t datagram[ZEP_DATAGRAM_MAX];
    address_t from;
    socklen_t from_len = sizeof(from);
    ssize_t size;

    while ((size = recvfrom(_socket, datagram, sizeof(datagram), MSG_DONTWAIT | MSG_TRUNC,
                            &from.any, &from_len)) >= 0) {
        size_t len = zep_unwrap(datagram, size, _channel);
        memcpy(frame, &datagram[ZEP_HEADER_BYTES], len);
        if (len < HEADER_BYTES || memcmp(&frame[AT_DESTINATION], _own, sizeof(_own))) {
            continue;
        }
        route_t *route = _route(&frame[AT_SOURCE], true);
        route->last_heard = ++_frames_heard;
        route->address = from;
        if (_paced && (frame[0] & ACK_REQUEST)) {
            _send_to(&from, (const uint8_t[]){ TYPE_ACK, 0, frame[2] }, 3);
        }
        return len;
    }
    return 0;
}
