/* SPDX-License-Identifier: MIT */

#pragma once

/* A handshake message in fragments, and the bitmaps that tell which have arrived. */

#include "wire.h"

/* Begins a message of `len` bytes, with nothing arrived and nothing to send. */
void pqkem_flight_start(pqkem_flight_t *flight, size_t len);

/* Whether a packet is long enough for a fragment or a status, and names this exchange. */
bool pqkem_flight_names(const pqkem_binding_t *binding, const uint8_t *packet, size_t len);

/* The sender's side */

/* Queues all that the receiver is not known to have. */
void pqkem_flight_queue_missing(pqkem_flight_t *flight);

/* Queues the last fragment, which always gets an answer. */
void pqkem_flight_queue_last(pqkem_flight_t *flight);

/* Writes the next queued fragment; 0 if there is none. */
size_t pqkem_flight_next(pqkem_flight_t *flight, const pqkem_binding_t *binding, uint8_t type,
                         const uint8_t *message, uint8_t packet[PQKEM_PACKET_MAX]);

bool pqkem_flight_is_queued(const pqkem_flight_t *flight);

typedef enum {
    FLIGHT_INVALID,
    FLIGHT_KNOWN, /* well formed, but nothing new */
    FLIGHT_PROGRESS,
} flight_result_t;

/* Takes a status whose MAC has been verified. */
flight_result_t pqkem_flight_take_status(pqkem_flight_t *flight, const uint8_t *packet, size_t len);

/* The receiver's side */

/* Takes a fragment whose MAC has been verified. */
flight_result_t pqkem_flight_take(pqkem_flight_t *flight, uint8_t *message, const uint8_t *packet,
                                  size_t len);

/* Whether a fragment that was taken is the message's last. */
bool pqkem_flight_is_last(const pqkem_flight_t *flight, const uint8_t *packet);

bool pqkem_flight_is_complete(const pqkem_flight_t *flight);

size_t pqkem_flight_status(const pqkem_flight_t *flight, const pqkem_binding_t *binding,
                           uint8_t type, uint8_t packet[PQKEM_PACKET_MAX]);
