/* SPDX-License-Identifier: MIT */

#include "at86rf2xx.h"
#include "at86rf2xx_params.h"

#include "device.h"

const bool pqkem_radio_reports_tx_end = true;

netdev_t *pqkem_radio_device(void)
{
    static at86rf2xx_t device;

    at86rf2xx_setup(&device, &at86rf2xx_params[0], 0);
    return &device.netdev.netdev;
}
