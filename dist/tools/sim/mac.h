/* SPDX-License-Identifier: MIT */

#pragma once

/* The parts of the IEEE 802.15.4 MAC that transceivers do in hardware. */

#include "air.h"

/* As they are in a frame, and in both transceivers' registers: least significant byte first. */
typedef struct {
    const uint8_t *pan;
    const uint8_t *short_address;
    const uint8_t *long_address;
} addresses_t;

/* Replaces the last two bytes with the FCS of the others. */
void mac_set_fcs(frame_t *frame);
bool mac_fcs_is_good(const frame_t *frame);

/* How many bytes the filter must see, given the first two. */
uint8_t mac_filter_bytes(const frame_t *frame);

/* The address filter. Acknowledgements and beacons pass. */
bool mac_accepts(const frame_t *frame, addresses_t own);

bool mac_is_ack(const frame_t *frame);
bool mac_wants_ack(const frame_t *frame);
frame_t mac_ack_for(const frame_t *frame);

/* Unslotted CSMA-CA, then the wait for an acknowledgement, then retries. */
typedef enum {
    SENDER_IDLE,
    SENDER_BACKOFF,
    SENDER_SENDING,
    SENDER_AWAITING_ACK,
} sender_state_t;

typedef enum {
    SEND_PENDING,
    SEND_DONE,
    SEND_CHANNEL_BUSY,
    SEND_NO_ACK,
} send_result_t;

#define SENDER_NO_CSMA 7

typedef struct {
    uint8_t min_exponent, max_exponent;
    uint8_t backoffs; /* or SENDER_NO_CSMA */
    uint8_t retries;
} sender_limits_t;

typedef struct {
    sender_state_t state;
    sender_limits_t limits;
    frame_t frame;
    unsigned wait;
    uint8_t busy_count;
    bool acknowledged;
} sender_t;

void sender_start(sender_t *sender, station_t *station, const frame_t *frame,
                  sender_limits_t limits);
send_result_t sender_tick(sender_t *sender, station_t *station);

/* Shows the sender a whole frame that its station has heard. */
void sender_heard(sender_t *sender, const frame_t *frame);
