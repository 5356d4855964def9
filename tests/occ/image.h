/* The layout of the firmware's sensor file. */
#ifndef TESTS_OCC_IMAGE_H
#define TESTS_OCC_IMAGE_H

#define IMAGE_NAME "exports/occ_inband_sensors"
#define SENSORS "sensors_ppc:::"

enum { BLOCK = 0x25800, NAME_TABLE = 0x400, PING = 0xDC00, PONG = 0x18C00, ENTRY = 48 };

#endif
