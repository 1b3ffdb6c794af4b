/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "mac.h"
#include "zep.h"

#define TYPE_MASK    0x07
#define TYPE_BEACON  0
#define TYPE_ACK     2
#define TYPE_COMMAND 3
#define ACK_REQUEST  0x20
#define ACK_BYTES    5

#define MODE_SHORT 2
#define MODE_LONG  3

#define BACKOFF_TICKS  10 /* 20 symbols */
#define CCA_TICKS      4
#define ACK_WAIT_TICKS 27

void mac_set_fcs(frame_t *frame)
{
    if (frame->len >= FCS_BYTES) {
        uint16_t crc = zep_fcs(frame->bytes, frame->len - FCS_BYTES);
        frame->bytes[frame->len - 2] = crc;
        frame->bytes[frame->len - 1] = crc >> 8;
    }
}

bool mac_fcs_is_good(const frame_t *frame)
{
    return frame->len >= FCS_BYTES && zep_fcs(frame->bytes, frame->len) == 0;
}

static uint8_t _destination_mode(const frame_t *frame)
{
    return frame->bytes[1] >> 2 & 3;
}

static bool _is_broadcast(const uint8_t field[2])
{
    return field[0] == 0xff && field[1] == 0xff;
}

uint8_t mac_filter_bytes(const frame_t *frame)
{
    uint8_t mode = _destination_mode(frame);

    return mode == MODE_LONG ? 13 : mode == MODE_SHORT ? 7 : 3;
}

bool mac_accepts(const frame_t *frame, addresses_t own)
{
    const uint8_t *pan = &frame->bytes[3];
    const uint8_t *address = &frame->bytes[5];
    uint8_t type = frame->bytes[0] & TYPE_MASK;

    if (type > TYPE_COMMAND || frame->len < mac_filter_bytes(frame) + FCS_BYTES) {
        return false;
    }
    if (type == TYPE_ACK || type == TYPE_BEACON) {
        return true;
    }
    if (_destination_mode(frame) < MODE_SHORT || (!_is_broadcast(pan) && memcmp(pan, own.pan, 2))) {
        return false;
    }
    if (_destination_mode(frame) == MODE_LONG) {
        return !memcmp(address, own.long_address, 8);
    }
    return _is_broadcast(address) || !memcmp(address, own.short_address, 2);
}

bool mac_is_ack(const frame_t *frame)
{
    return frame->len == ACK_BYTES && (frame->bytes[0] & TYPE_MASK) == TYPE_ACK;
}

bool mac_wants_ack(const frame_t *frame)
{
    return frame->len >= ACK_BYTES && !mac_is_ack(frame) && (frame->bytes[0] & ACK_REQUEST);
}

frame_t mac_ack_for(const frame_t *frame)
{
    frame_t ack = { ACK_BYTES, { TYPE_ACK, 0, frame->bytes[2] } };

    mac_set_fcs(&ack);
    return ack;
}

static void _back_off(sender_t *sender, station_t *station)
{
    unsigned exponent = sender->limits.min_exponent + sender->busy_count;

    if (exponent > sender->limits.max_exponent) {
        exponent = sender->limits.max_exponent;
    }
    sender->state = SENDER_BACKOFF;
    sender->wait = 1;
    if (sender->limits.backoffs != SENDER_NO_CSMA) {
        sender->wait = CCA_TICKS + chance_next(&station->chance) % (1u << exponent) * BACKOFF_TICKS;
    }
}

void sender_start(sender_t *sender, station_t *station, const frame_t *frame,
                  sender_limits_t limits)
{
    *sender = (sender_t){ .limits = limits, .frame = *frame };
    _back_off(sender, station);
}

static send_result_t _advance(sender_t *sender, station_t *station)
{
    switch (sender->state) {
    case SENDER_BACKOFF:
        if (--sender->wait) {
            break;
        }
        if (sender->limits.backoffs == SENDER_NO_CSMA || air_is_clear(station)) {
            air_send(station, &sender->frame);
            sender->state = SENDER_SENDING;
            break;
        }
        if (sender->busy_count++ == sender->limits.backoffs) {
            return SEND_CHANNEL_BUSY;
        }
        _back_off(sender, station);
        break;
    case SENDER_SENDING:
        if (station->sending) {
            break;
        }
        if (!mac_wants_ack(&sender->frame)) {
            return SEND_DONE;
        }
        sender->state = SENDER_AWAITING_ACK;
        sender->wait = ACK_WAIT_TICKS;
        break;
    case SENDER_AWAITING_ACK:
        if (sender->acknowledged) {
            return SEND_DONE;
        }
        if (--sender->wait) {
            break;
        }
        if (!sender->limits.retries--) {
            return SEND_NO_ACK;
        }
        sender->busy_count = 0;
        _back_off(sender, station);
        break;
    case SENDER_IDLE:
        break;
    }
    return SEND_PENDING;
}

send_result_t sender_tick(sender_t *sender, station_t *station)
{
    send_result_t result = _advance(sender, station);

    if (result != SEND_PENDING) {
        sender->state = SENDER_IDLE;
    }
    return result;
}

void sender_heard(sender_t *sender, const frame_t *frame)
{
    if (sender->state == SENDER_AWAITING_ACK && mac_is_ack(frame) && mac_fcs_is_good(frame) &&
        frame->bytes[2] == sender->frame.bytes[2]) {
        sender->acknowledged = true;
    }
}
