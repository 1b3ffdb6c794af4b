/* SPDX-License-Identifier: MIT */

#include "flight.h"

/* A fragment is type, exchange id, index, data, MAC. A status has a bitmap after the id. */
#define AT_ID     1
#define AT_INDEX  (AT_ID + PQKEM_EXCHANGE_ID_BYTES)
#define AT_BITMAP AT_INDEX
#define AT_DATA   (AT_INDEX + 1)

_Static_assert(AT_DATA + PQKEM_FRAGMENT_BYTES + SHORT_MAC_BYTES == PQKEM_PACKET_MAX,
               "a whole fragment fills a packet");

static bool _has(const uint8_t *bitmap, uint8_t index)
{
    return bitmap[index / 8] >> index % 8 & 1;
}

static void _flip(uint8_t *bitmap, uint8_t index)
{
    bitmap[index / 8] ^= 1u << index % 8;
}

/* The first index whose bit is `value`, or the count. */
static uint8_t _find(const pqkem_flight_t *flight, const uint8_t *bitmap, bool value)
{
    uint8_t index = 0;

    while (index < flight->count && _has(bitmap, index) != value) {
        index++;
    }
    return index;
}

static size_t _bitmap_bytes(const pqkem_flight_t *flight)
{
    return (flight->count + 7u) / 8;
}

static size_t _data_bytes(const pqkem_flight_t *flight, uint8_t index)
{
    return pqkem_min(PQKEM_FRAGMENT_BYTES, flight->len - (size_t)index * PQKEM_FRAGMENT_BYTES);
}

static void _header(uint8_t *packet, uint8_t type, const pqkem_binding_t *binding)
{
    packet[0] = type;
    memcpy(&packet[AT_ID], binding->id, sizeof(binding->id));
}

void pqkem_flight_start(pqkem_flight_t *flight, size_t len)
{
    memset(flight, 0, sizeof(*flight));
    flight->len = len;
    flight->count = (len + PQKEM_FRAGMENT_BYTES - 1) / PQKEM_FRAGMENT_BYTES;
}

bool pqkem_flight_names(const pqkem_binding_t *binding, const uint8_t *packet, size_t len)
{
    return len >= AT_DATA + SHORT_MAC_BYTES &&
           !memcmp(&packet[AT_ID], binding->id, sizeof(binding->id));
}

void pqkem_flight_queue_missing(pqkem_flight_t *flight)
{
    for (size_t i = 0; i < sizeof(flight->to_send); i++) {
        flight->to_send[i] = ~flight->arrived[i];
    }
}

void pqkem_flight_queue_last(pqkem_flight_t *flight)
{
    if (!_has(flight->to_send, flight->count - 1)) {
        _flip(flight->to_send, flight->count - 1);
    }
}

bool pqkem_flight_is_queued(const pqkem_flight_t *flight)
{
    return _find(flight, flight->to_send, true) < flight->count;
}

size_t pqkem_flight_next(pqkem_flight_t *flight, const pqkem_binding_t *binding, uint8_t type,
                         const uint8_t *message, uint8_t packet[PQKEM_PACKET_MAX])
{
    uint8_t index = _find(flight, flight->to_send, true);

    if (index == flight->count) {
        return 0;
    }
    size_t len = _data_bytes(flight, index);
    _flip(flight->to_send, index);
    _header(packet, type, binding);
    packet[AT_INDEX] = index;
    memcpy(&packet[AT_DATA], &message[(size_t)index * PQKEM_FRAGMENT_BYTES], len);
    return pqkem_sign(binding, packet, AT_DATA + len);
}

flight_result_t pqkem_flight_take_status(pqkem_flight_t *flight, const uint8_t *packet, size_t len)
{
    flight_result_t result = FLIGHT_KNOWN;

    if (len != AT_BITMAP + _bitmap_bytes(flight) + SHORT_MAC_BYTES) {
        return FLIGHT_INVALID;
    }
    for (uint8_t index = 0; index < flight->count; index++) {
        if (_has(&packet[AT_BITMAP], index) && !_has(flight->arrived, index)) {
            _flip(flight->arrived, index);
            result = FLIGHT_PROGRESS;
        }
    }
    return result;
}

flight_result_t pqkem_flight_take(pqkem_flight_t *flight, uint8_t *message, const uint8_t *packet,
                                  size_t len)
{
    uint8_t index = packet[AT_INDEX];

    if (index >= flight->count || len != AT_DATA + _data_bytes(flight, index) + SHORT_MAC_BYTES) {
        return FLIGHT_INVALID;
    }
    if (_has(flight->arrived, index)) {
        return FLIGHT_KNOWN;
    }
    _flip(flight->arrived, index);
    memcpy(&message[(size_t)index * PQKEM_FRAGMENT_BYTES], &packet[AT_DATA],
           _data_bytes(flight, index));
    return FLIGHT_PROGRESS;
}

bool pqkem_flight_is_last(const pqkem_flight_t *flight, const uint8_t *packet)
{
    return packet[AT_INDEX] == flight->count - 1;
}

bool pqkem_flight_is_complete(const pqkem_flight_t *flight)
{
    return _find(flight, flight->arrived, false) == flight->count;
}

size_t pqkem_flight_status(const pqkem_flight_t *flight, const pqkem_binding_t *binding,
                           uint8_t type, uint8_t packet[PQKEM_PACKET_MAX])
{
    _header(packet, type, binding);
    memcpy(&packet[AT_BITMAP], flight->arrived, _bitmap_bytes(flight));
    return pqkem_sign(binding, packet, AT_BITMAP + _bitmap_bytes(flight));
}
