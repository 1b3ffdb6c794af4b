/* SPDX-License-Identifier: MIT */

#pragma once

#include "net/netdev.h"

/* Sets up the board's first IEEE 802.15.4 device; sources.mk picks the driver. */
netdev_t *pqkem_radio_device(void);

/* Whether the driver tells when a frame has gone. */
extern const bool pqkem_radio_reports_tx_end;
