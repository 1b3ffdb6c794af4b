/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <stdio.h>

#include "pqkem/platform.h"

#define NOISE_BYTES 64

int pqkem_platform_start(pqkem_identity_t *identity, uint32_t *boot, pqkem_role_t role)
{
    uint8_t noise[NOISE_BYTES] = { 0 };

    pqkem_board_init();
    int res = pqkem_store_identity(identity, role);
    if (res < 0) {
        return res;
    }
    if (pqkem_radio_init(identity->channel, identity->pan, identity->id) < 0) {
        return -ENODEV;
    }
    pqkem_link_init(identity->pan, identity->id);

    /* The noise is given no credit: it only helps a device whose storage was cloned or restored. */
    pqkem_board_noise(noise, sizeof(noise));
    res = pqkem_store_boot(boot, noise, sizeof(noise));
    pqkem_wipe(noise, sizeof(noise));
    return res;
}

void pqkem_platform_explain(int error)
{
    switch (error) {
    case -ENOENT:
        printf("not provisioned: write an image from `pqkem provision` to the EEPROM");
        break;
    case -ENOTSUP:
        printf("the EEPROM image is of a newer format than this firmware");
        break;
    case -EBADMSG:
        printf("the EEPROM image is damaged: provision the device again");
        break;
    case -EINVAL:
        printf("the EEPROM image is for the other role: nodes and gateways have their own");
        break;
    case -ENODEV:
        printf("the radio does not answer");
        break;
    case -EIO:
        printf("the EEPROM did not keep a new seed");
        break;
    default:
        printf("error %d", error);
        break;
    }
}
