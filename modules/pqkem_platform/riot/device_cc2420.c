/* SPDX-License-Identifier: MIT */

#include "cc2420.h"
#include "cc2420_params.h"

#include "device.h"

const bool pqkem_radio_reports_tx_end = false;

netdev_t *pqkem_radio_device(void)
{
    static cc2420_t device;

    cc2420_setup(&device, &cc2420_params[0], 0);
    return &device.netdev.netdev;
}
