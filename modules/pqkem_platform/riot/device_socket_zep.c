/* SPDX-License-Identifier: MIT */

#include "net/netdev/ieee802154_submac.h"
#include "socket_zep.h"
#include "socket_zep_params.h"

#include "device.h"

const bool pqkem_radio_reports_tx_end = true;

netdev_t *pqkem_radio_device(void)
{
    static socket_zep_t device;
    static netdev_ieee802154_submac_t submac;

    netdev_register(&submac.dev.netdev, NETDEV_SOCKET_ZEP, 0);
    netdev_ieee802154_submac_init(&submac);
    socket_zep_hal_setup(&device, &submac.submac.dev);
    socket_zep_setup(&device, &socket_zep_params[0]);
    return &submac.dev.netdev;
}
